from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from shop.cart.visit import Visit
from shop.catalogue import allergens, photos
from shop.catalogue.substitutes import most_alike
from shop.storefront.tiles import load_tiles

SIMILAR = 4
YEAR = 365 * 24 * 3600


@require_safe
def product(request: HttpRequest, pk: int) -> HttpResponse:
    visit = Visit.of(request)
    tiles = dict(load_tiles(visit, [pk, *_similar_ids(visit, pk)]))
    if (tile := tiles.pop(pk, None)) is None:
        raise Http404
    product = tile.product
    context = {
        "product": product,
        "tile": tile,
        "offers": [(badge, visit.till.book.campaigns[badge.offer.id]) for badge in tile.badges],
        "similar": [each for each in tiles.values() if visit.may_suggest(each.product)][:SIMILAR],
        "attributes": sorted(product.attributes.items()),
        "contains": allergens.names(product.contains),
        "may_contain": allergens.names(product.may_contain),
    }
    return render(request, "storefront/product.html", context)


def _similar_ids(visit: Visit, pk: int) -> list[int]:
    """Twice as many as are shown, as some may be sold out."""
    catalogue = visit.till.catalogue
    row = catalogue.rows.get(pk)
    # Without a type, every name in the shop would have to be compared.
    if row is None or not catalogue.type_ids[row]:
        return []
    return most_alike(pk, visit.screen, excluded={pk})[: 2 * SIMILAR]


@require_safe
@cache_control(public=True, max_age=YEAR, immutable=True)
def photo(request: HttpRequest, name: str) -> FileResponse:
    """Photos are the only media that is served."""
    try:
        file = default_storage.open(f"{photos.FOLDER}/{name}.webp")
    except OSError as error:
        raise Http404 from error
    return FileResponse(file, content_type="image/webp")

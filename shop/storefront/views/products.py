from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from shop.cart.visit import Visit
from shop.catalogue import allergens, photos
from shop.catalogue.models import Product
from shop.storefront.tiles import Tile

YEAR = 365 * 24 * 3600


@require_safe
def product(request: HttpRequest, pk: int) -> HttpResponse:
    product = get_object_or_404(Product.objects.for_pricing(), pk=pk, on_sale=True)
    context = {
        "product": product,
        "tile": Tile(product, Visit.of(request)),
        "attributes": sorted(product.attributes.items()),
        "contains": allergens.names(product.contains),
        "may_contain": allergens.names(product.may_contain),
    }
    return render(request, "storefront/product.html", context)


@require_safe
@cache_control(public=True, max_age=YEAR, immutable=True)
def photo(request: HttpRequest, name: str) -> FileResponse:
    """Photos are the only media that is served."""
    try:
        file = default_storage.open(f"{photos.FOLDER}/{name}.webp")
    except OSError as error:
        raise Http404 from error
    return FileResponse(file, content_type="image/webp")

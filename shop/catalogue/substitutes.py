from collections import defaultdict
from collections.abc import Collection, Mapping

from rapidfuzz import fuzz, process, utils

from shop.catalogue.models import Product
from shop.catalogue.snapshot import current_catalogue

# Only the closest names are read from the database, however large the category.
SHORTLIST = 20


def suggest_substitutes(
    price_caps: Mapping[Product, int | None], avoided: Collection[str], exclude: Collection[Product]
) -> dict[Product, Product]:
    """For each product, the most alike of its type that can be bought, up to its price cap.

    None is suggested that would need an allergen warning, or a greater age.
    """
    if not price_caps:
        return {}
    catalogue = current_catalogue()
    excluded = {product.pk for product in exclude}
    names: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for listing in catalogue.listings:
        if listing.on_sale and listing.id not in excluded:
            names[listing.type_id][listing.id] = f"{listing.name} {listing.size}"
    shortlists = {
        product: [
            pk
            for _name, _score, pk in process.extract(
                f"{product.name} {product.size}",
                names[catalogue.listings[catalogue.rows[product.pk]].type_id],
                scorer=fuzz.token_sort_ratio,
                processor=utils.default_process,
                limit=SHORTLIST,
            )
        ]
        for product in price_caps
    }
    candidates = Product.objects.for_pricing().in_bulk(
        [pk for shortlist in shortlists.values() for pk in shortlist]
    )
    found = {}
    for product, cap in price_caps.items():
        for other in map(candidates.__getitem__, shortlists[product]):
            if (
                other.available
                and other.sold_by == product.sold_by
                and (cap is None or other.price <= cap)
                and (other.min_age or 0) <= (product.min_age or 0)
                and not other.declaration.warning(avoided)
            ):
                found[product] = other
                break
    return found

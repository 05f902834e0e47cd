from collections.abc import Collection
from itertools import chain

import numpy as np
from rapidfuzz import fuzz, process, utils

from shop.catalogue.display import unit_price
from shop.catalogue.models import Product
from shop.catalogue.snapshot import current_catalogue

# Only the closest names are read from the database, however large the category.
SHORTLIST = 20
ALIKE = 70


def suggest_substitutes(
    products: Collection[Product],
    avoided: Collection[str],
    *,
    exclude: Collection[Product] = (),
    must_be_cheaper: Collection[Product] = (),
) -> dict[Product, Product]:
    """For each product, the most alike of its type that can be bought.

    None is suggested that would need an allergen warning, or a greater age.
    """
    shortlists = _shortlists(products, {product.pk for product in (*products, *exclude)})
    candidates = Product.objects.for_pricing().in_bulk(list(chain(*shortlists.values())))
    found = {}
    for product, shortlist in shortlists.items():
        for other in map(candidates.__getitem__, shortlist):
            if (
                other.available
                and other.sold_by == product.sold_by
                and (other.min_age or 0) <= (product.min_age or 0)
                and not other.declaration.warning(avoided)
                and (product not in must_be_cheaper or _is_cheaper(other, product))
            ):
                found[product] = other
                break
    return found


def _shortlists(products: Collection[Product], excluded: set[int]) -> dict[Product, list[int]]:
    catalogue = current_catalogue()
    shortlists = {}
    for product in products:
        listing = catalogue.listings[catalogue.rows[product.pk]]
        rows = np.flatnonzero((catalogue.type_ids == listing.type_id) & catalogue.on_sale)
        others = (catalogue.listings[row] for row in rows)
        closest = process.extract(
            f"{listing.name} {listing.size}",
            {each.id: f"{each.name} {each.size}" for each in others if each.id not in excluded},
            scorer=fuzz.token_sort_ratio,
            processor=utils.default_process,
            limit=SHORTLIST,
            # Without a type, only the name says that two products are alike.
            score_cutoff=0 if listing.type_id else ALIKE,
        )
        shortlists[product] = [pk for _name, _score, pk in closest]
    return shortlists


def _is_cheaper(other: Product, product: Product) -> bool:
    """By the pack and by the unit: a tiny pack is no bargain."""
    theirs, ours = (unit_price(each.price, each.size, each.sold_by) for each in (other, product))
    return other.price < product.price and theirs.per == ours.per and theirs.amount <= ours.amount

from collections.abc import Callable, Collection, Mapping
from heapq import nlargest
from itertools import chain, compress

import numpy as np
from rapidfuzz import fuzz, process, utils

from shop.catalogue.display import unit_price
from shop.catalogue.listing import Listing
from shop.catalogue.models import Product
from shop.catalogue.screen import Screen

# Only the closest names are read from the database, however large the category.
SHORTLIST = 20
ALIKE = 70
# Enough for a neighbour on the shelf, where staff look at it before it goes in the box.
AKIN = 50


def suggest_substitutes(
    products: Collection[Product],
    screen: Screen,
    *,
    familiar_ids: Collection[int] = (),
    excluded_ids: Collection[int] = (),
    must_be_cheaper: Collection[Product] = (),
) -> dict[Product, Product]:
    """For each product, the most alike of its type that can be bought.

    None is suggested that the shop may not add for the household, or that needs a greater age.
    """
    screens = {product: screen.asking_for(product) for product in products}
    excluded = {*excluded_ids, *(product.pk for product in products)}
    shortlists = {each: most_alike(each.pk, screens[each], excluded) for each in products}
    candidates = Product.objects.for_pricing().in_bulk(list(chain(*shortlists.values())))
    found = {}
    for product, shortlist in shortlists.items():
        for other in map(candidates.__getitem__, shortlist):
            if (
                other.available
                and other.sold_by == product.sold_by
                and (other.min_age or 0) <= (product.min_age or 0)
                and screens[product].may_add(other, familiar=other.pk in familiar_ids)
                and (product not in must_be_cheaper or _is_cheaper(other, product))
            ):
                found[product] = other
                break
    return found


def likeliest_substitutes(
    product: Product, screen: Screen, habits: Mapping[int, int], fits: Callable[[Product], bool]
) -> list[Product]:
    """Those of its type, or alike in its category, that can be had and that fit.

    `habits` counts a household's orders of each product id. Its usual ones come first.
    """
    catalogue = screen.catalogue
    listing = catalogue.listings[catalogue.rows[product.pk]]
    ranks = {}
    for other in compress(catalogue.listings, screen.asking_for(product).permitted):
        same_type = bool(listing.type_id) and other.type_id == listing.type_id
        same_shelf = bool(listing.category_id) and other.category_id == listing.category_id
        if other.on_sale and other.id != product.pk and (same_type or same_shelf):
            likeness = fuzz.token_sort_ratio(
                _wording(listing), _wording(other), processor=utils.default_process
            )
            if same_type or likeness >= AKIN:
                ranks[other.id] = habits.get(other.id, 0), same_type, likeness
    shortlist = nlargest(SHORTLIST, ranks, key=ranks.__getitem__)
    candidates = map(Product.objects.for_pricing().in_bulk(shortlist).__getitem__, shortlist)
    return [other for other in candidates if other.available and fits(other)]


def _wording(listing: Listing) -> str:
    return f"{listing.name} {listing.size}"


def most_alike(product_id: int, screen: Screen, excluded: Collection[int]) -> list[int]:
    """The ids of permitted products of its type, closest name first."""
    catalogue = screen.catalogue
    listing = catalogue.listings[catalogue.rows[product_id]]
    same_type = catalogue.type_ids == listing.type_id
    rows = np.flatnonzero(same_type & catalogue.on_sale & screen.permitted)
    others = (catalogue.listings[row] for row in rows)
    closest = process.extract(
        _wording(listing),
        {each.id: _wording(each) for each in others if each.id not in excluded},
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        limit=SHORTLIST,
        # Without a type, only the name says that two products are alike.
        score_cutoff=0 if listing.type_id else ALIKE,
    )
    return [pk for _name, _score, pk in closest]


def _is_cheaper(other: Product, product: Product) -> bool:
    """By the pack and by the unit: a tiny pack is no bargain."""
    theirs, ours = (unit_price(each.price, each.size, each.sold_by) for each in (other, product))
    return other.price < product.price and theirs.per == ours.per and theirs.amount <= ours.amount

"""Order lines and corrections from the database, as the arrays that the models read."""

from dataclasses import replace
from math import ceil

import numpy as np
from django.db.models import F, Q
from django.db.models.functions import Coalesce, TruncDate

from recommender.arrays import Floats, Ints
from recommender.household import Corrections, Purchases
from recommender.household.purchases import relative_sizes
from recommender.household.tables import locate, look_up
from recommender.models import StockCorrection
from shop.catalogue.models import Product, SoldBy
from shop.catalogue.sizes import parse_size
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.core.current import current_shop
from shop.core.models import Shop
from shop.orders.models import LEARNABLE, Order, OrderLine
from shop.orders.supplies import arrivals

CHUNK = 20_000
# What the shop-wide fit can read in 2 GB.
MAX_LINES = 6_000_000
UNKNOWN_PRICE = -1
_ORDER = np.dtype([(name, np.int64) for name in ("id", "household", "day", "arrival")])
_LINE = np.dtype([(name, np.int64) for name in ("order", "product", "quantity", "price", "offer")])


def load_purchases(catalogue: Catalogue, household_id: int | None = None) -> Purchases:
    """One household's, or everyone's. Only the orders that may be learned from.

    Past `MAX_LINES`, everyone is every second household, or every third, and so on.
    """
    shop = current_shop()
    orders = Order.objects.filter(LEARNABLE).order_by("pk")
    lines = OrderLine.objects.order_by("pk")
    if household_id is not None:
        orders = orders.filter(household=household_id)
        lines = lines.filter(order__household=household_id)
    elif (every := ceil(lines.count() / MAX_LINES)) > 1:
        orders = orders.alias(turn=F("household") % every).filter(turn=0)
        lines = lines.filter(order__in=orders)

    dated = orders.annotate(arrival=Coalesce(TruncDate("slot__starts_at", tzinfo=shop.zone), "day"))
    heads = np.array(
        [
            (pk, household, day.toordinal(), arrival.toordinal())
            for pk, household, day, arrival in dated.values_list(
                "pk", "household", "day", "arrival"
            )
        ],
        _ORDER,
    )
    priced = lines.annotate(
        paid=Coalesce("price", UNKNOWN_PRICE), offer=Q(discount__gt=0) | Q(was__isnull=False)
    )
    values = priced.values_list("order", "product", "quantity", "paid", "offer")
    rows = np.fromiter(values.iterator(CHUNK), _LINE)
    # This also drops lines of orders and products that came after those were read.
    rows = rows[np.isin(rows["order"], heads["id"]) & locate(catalogue.ids, rows["product"])[1]]
    rows = rows[np.argsort(rows["order"], kind="stable")]

    head = heads[np.searchsorted(heads["id"], rows["order"])]
    product_rows = np.searchsorted(catalogue.ids, rows["product"])
    return Purchases(
        household_ids=head["household"],
        order_ids=rows["order"],
        days=head["day"],
        arrivals=head["arrival"],
        product_ids=rows["product"],
        type_ids=catalogue.type_ids[product_rows],
        packs=rows["quantity"] / _steps(rows["product"]),
        sizes=_pack_sizes(catalogue, shop.units)[product_rows],
        prices=np.where(rows["price"] == UNKNOWN_PRICE, np.nan, rows["price"]),
        discounted=rows["offer"].astype(bool),
    )


def load_received(catalogue: Catalogue, household_id: int, ordered: Purchases) -> Purchases:
    """The household's orders as they arrived: short, substituted, weighed, or not at all.

    An order that nobody has picked counts as it was ordered.
    """
    supplied = np.array(sorted(arrivals(household_id)), np.int64).reshape(-1, 3)
    if not len(supplied):
        return ordered
    order_ids, first_lines = np.unique(ordered.order_ids, return_index=True)
    unpicked = ordered[~np.isin(ordered.order_ids, supplied[:, 0])]
    known = locate(order_ids, supplied[:, 0])[1] & locate(catalogue.ids, supplied[:, 1])[1]
    orders, product_ids, quantities = supplied[known & (supplied[:, 2] > 0)].T
    rows = np.searchsorted(catalogue.ids, product_ids)
    picked = replace(
        ordered[first_lines[np.searchsorted(order_ids, orders)]],
        product_ids=product_ids,
        type_ids=catalogue.type_ids[rows],
        packs=quantities / _steps(product_ids),
        sizes=_pack_sizes(catalogue, current_shop().units)[rows],
        prices=np.full(len(rows), np.nan),
        discounted=np.zeros(len(rows), bool),
    )
    return Purchases.join([unpicked, picked])


def load_corrections(catalogue: Catalogue, household_id: int) -> Corrections:
    said = StockCorrection.objects.filter(household=household_id).order_by("day", "product")
    pairs = [(pk, day.toordinal()) for pk, day in said.values_list("product", "day")]
    product_ids, days = np.array(pairs, np.int64).reshape(-1, 2).T
    rows, listed = locate(catalogue.ids, product_ids)
    return Corrections(catalogue.type_ids[rows], days[listed])


def _steps(product_ids: Ints) -> Floats:
    """The quantity that makes one pack of each."""
    weighed = Product.objects.exclude(sold_by=SoldBy.PIECE).only("sold_by", "portion")
    products = list(weighed.filter(pk__in=np.unique(product_ids).tolist()).order_by("pk"))
    steps = np.array([(each.pk, each.step) for each in products], np.int64).reshape(-1, 2)
    return look_up(steps[:, 0], steps[:, 1], product_ids, 1)


@catalogue_cache()
def _pack_sizes(catalogue: Catalogue, units: str) -> Floats:
    us = units == Shop.Units.US
    sizes = [parse_size(listing.size, us=us) for listing in catalogue.listings]
    return relative_sizes(catalogue.type_ids, sizes)

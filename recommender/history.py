"""Order lines and corrections from the database, as the arrays that the models read."""

from functools import lru_cache

import numpy as np
from django.db.models import Q
from django.db.models.functions import Coalesce, TruncDate

from recommender.arrays import Floats
from recommender.household import Corrections, Purchases
from recommender.household.purchases import relative_sizes
from recommender.household.tables import locate
from recommender.models import StockCorrection
from shop.catalogue.models import Product, SoldBy
from shop.catalogue.sizes import parse_size
from shop.catalogue.snapshot import Catalogue
from shop.core.current import current_shop
from shop.core.models import Shop
from shop.orders.models import Order, OrderLine, Status

CHUNK = 20_000
UNKNOWN_PRICE = -1
_ORDER = np.dtype([(name, np.int64) for name in ("id", "household", "day", "arrival")])
_LINE = np.dtype([(name, np.int64) for name in ("order", "product", "quantity", "price", "offer")])


def load_purchases(catalogue: Catalogue, household_id: int | None = None) -> Purchases:
    """One household's, or everyone's. A cancelled order says nothing of what people buy."""
    shop = current_shop()
    orders = Order.objects.exclude(status=Status.CANCELLED).order_by("pk")
    lines = OrderLine.objects.order_by()
    weighed = Product.objects.exclude(sold_by=SoldBy.PIECE).only("sold_by", "portion")
    if household_id is not None:
        orders = orders.filter(household=household_id)
        lines = lines.filter(order__household=household_id)
        weighed = weighed.filter(pk__in=lines.values("product"))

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
    rows = rows[np.lexsort((rows["product"], rows["order"]))]

    steps = np.ones(len(catalogue.ids))
    for product in weighed:
        if product.pk in catalogue.rows:
            steps[catalogue.rows[product.pk]] = product.step
    head = heads[np.searchsorted(heads["id"], rows["order"])]
    product_rows = np.searchsorted(catalogue.ids, rows["product"])
    return Purchases(
        household_ids=head["household"],
        order_ids=rows["order"],
        days=head["day"],
        arrivals=head["arrival"],
        product_ids=rows["product"],
        type_ids=catalogue.type_ids[product_rows],
        packs=rows["quantity"] / steps[product_rows],
        sizes=_pack_sizes(catalogue, shop.units)[product_rows],
        prices=np.where(rows["price"] == UNKNOWN_PRICE, np.nan, rows["price"]),
        discounted=rows["offer"].astype(bool),
    )


def load_corrections(catalogue: Catalogue, household_id: int) -> Corrections:
    said = StockCorrection.objects.filter(household=household_id).order_by("day", "product")
    pairs = [(pk, day.toordinal()) for pk, day in said.values_list("product", "day")]
    product_ids, days = np.array(pairs, np.int64).reshape(-1, 2).T
    rows, listed = locate(catalogue.ids, product_ids)
    return Corrections(catalogue.type_ids[rows], days[listed])


@lru_cache(maxsize=1)
def _pack_sizes(catalogue: Catalogue, units: str) -> Floats:
    us = units == Shop.Units.US
    sizes = [parse_size(listing.size, us=us) for listing in catalogue.listings]
    return relative_sizes(catalogue.type_ids, sizes)

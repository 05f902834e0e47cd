"""Order lines from the database, as the arrays that the models read."""

import numpy as np

from recommender.household import Purchases
from shop.catalogue.models import Product, SoldBy
from shop.catalogue.snapshot import Catalogue
from shop.orders.models import Order, OrderLine, Status

CHUNK = 20_000
_ORDER = np.dtype([("id", np.int64), ("household", np.int64), ("day", np.int64)])
_LINE = np.dtype([("order", np.int64), ("product", np.int64), ("quantity", np.int64)])


def load_purchases(catalogue: Catalogue, household_id: int | None = None) -> Purchases:
    """One household's, or everyone's. A cancelled order says nothing of what people buy."""
    orders = Order.objects.exclude(status=Status.CANCELLED).order_by("pk")
    lines = OrderLine.objects.order_by()
    weighed = Product.objects.exclude(sold_by=SoldBy.PIECE).only("sold_by", "portion")
    if household_id is not None:
        orders = orders.filter(household=household_id)
        lines = lines.filter(order__household=household_id)
        weighed = weighed.filter(pk__in=lines.values("product"))

    dated = orders.values_list("pk", "household", "day")
    heads = np.array([(pk, household, day.toordinal()) for pk, household, day in dated], _ORDER)
    rows = np.fromiter(lines.values_list("order", "product", "quantity").iterator(CHUNK), _LINE)
    # This also drops lines of orders and products that came after those were read.
    rows = rows[np.isin(rows["order"], heads["id"]) & np.isin(rows["product"], catalogue.ids)]
    rows = rows[np.lexsort((rows["product"], rows["order"]))]

    pack_sizes = np.ones(len(catalogue.ids))
    for product in weighed:
        if product.pk in catalogue.rows:
            pack_sizes[catalogue.rows[product.pk]] = product.step
    head = heads[np.searchsorted(heads["id"], rows["order"])]
    product_rows = np.searchsorted(catalogue.ids, rows["product"])
    return Purchases(
        household_ids=head["household"],
        order_ids=rows["order"],
        days=head["day"],
        product_ids=rows["product"],
        type_ids=catalogue.type_ids[product_rows],
        packs=rows["quantity"] / pack_sizes[product_rows],
    )

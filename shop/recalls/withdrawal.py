"""Taking a recalled product out of one open order. All else in it keeps its discounts."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from shop.accounts.evidence import record_evidence
from shop.catalogue.stock import reserve
from shop.fulfilment.picking import Pick, apply_picks
from shop.orders.lifecycle import cancel_order, lock_order, revise
from shop.orders.models import OPEN, Order
from shop.orders.notices import mail_about
from shop.orders.recording import lock_products
from shop.orders.supplies import Item, items_of
from shop.pricing.stored import line_to_json
from shop.promotions.limits import exchange_uses
from shop.recalls.models import Recall

WITHDRAWN = _("%(shop)s: a recalled product has been taken out of order %(number)s")


@transaction.atomic
def withdraw(recall: Recall, order: Order, now: datetime) -> None:
    """What was picked becomes a shortage, and what was not is struck off the order."""
    order = lock_order(order)
    items = items_of(order)
    picks = {pk: pick for pk, item in items.items() if (pick := _without(item, recall.product_id))}
    own = items.get(recall.product_id)
    unpicked = own if own and not own.supplies else None
    if order.status not in OPEN or not (picks or unpicked):
        return
    if unpicked and len(items) == 1:
        order = cancel_order(order, now, by_staff=True)
    else:
        # All at once, since both steps lock some.
        products = lock_products({*items, *(supply.product_id for supply in order.supplies.all())})
        apply_picks(order, picks)
        if unpicked:
            del products[recall.product_id]
            _strike(order, unpicked, min_age=max(each.min_age or 0 for each in products.values()))
    recall.orders.add(order)
    mail_about(order, WITHDRAWN, "recalls/withdrawn.txt", recall=recall)


def _without(item: Item, product_id: int) -> Pick | None:
    """The item's pick less that product, if it has any."""
    pick = Pick.recorded(item)
    if pick and pick.substitute_id == product_id:
        return Pick(pick.quantity, short=True)
    if pick and pick.quantity and item.product_id == product_id:
        return replace(pick, quantity=0)
    return None


def _strike(order: Order, item: Item, *, min_age: int) -> None:
    used = order.promotion_ids()
    reserve({item.product_id: -item.ordered})
    order.lines.filter(product=item.product_id).delete()
    order.refresh_from_db()
    exchange_uses(order.household_id, used, order.promotion_ids())
    less = {
        name: sum(getattr(line, name) for line in item.lines)
        for name in ("subtotal", "discount", "tax", "total")
    }
    revise(
        order,
        **{name: getattr(order, name) - amount for name, amount in less.items()},
        saving=max(0, order.saving - less["discount"]),
        charged=None if order.charged is None else order.charged - less["total"],
        min_age=min(order.min_age, min_age),
        withdrawn=[*order.withdrawn, *(line_to_json(line.as_confirmed()) for line in item.lines)],
    )
    record_evidence([order.household_id])

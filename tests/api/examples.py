"""Real things for generated calls to name. Without them most would stop at a 400 or a 404."""

from django.utils import timezone

from tests import factories
from tests.api.world import ID


def money(minor):
    return f"{minor / 100:.2f}"


def real_values(world):
    """By the name of a field or a parameter."""
    household, today = world.owner.household, str(timezone.localdate())
    standing = household.standing_order.occurrences.first()
    return {
        "id": [order.pk for order in world.orders],
        "slot": [factories.checkout(household).slot],
        "version": [1],
        "password": [factories.PASSWORD],
        "email": [world.owner.email, "new@example.com"],
        "day": [today, *(str(each.day) for each in (standing, *world.orders))],
        "quantity": [1, 2],
        "page": [1],
        "path": [""],
        "code": ["SAVE"],
        "codes": [["SAVE"]],
        "kind": ["products", "percent_off"],
        **dict.fromkeys(["first_day", "last_day"], (today,)),
        **dict.fromkeys(["sku", "substitute"], (world.product.sku,)),
        **dict.fromkeys(["address", "order", "promotion", "supply", "category", "parent"], (ID,)),
        **dict.fromkeys(["household", "reference"], (household.reference,)),
        **dict.fromkeys(["q", "text", "list", "words"], ("milk", "2 bananas, spagetti")),
    }


def good_calls(world):
    """The id and body of calls whose fields must agree with each other, as chance never has it."""
    household, sku = world.owner.household, world.product.sku
    seen = factories.checkout(household)
    open_order, picked, unpaid, paid = household.orders.filter(
        pk__in=[order.pk for order in world.orders]
    ).order_by("pk")
    line, cash = {"sku": sku, "quantity": 2}, {"method": "cash"}
    offer = {"kind": "percent_off", "percent": "10", "products": [sku]}
    claim = {"lines": [{"supply": paid.supplies.get().pk, "quantity": 1}], "reason": "Sour"}
    past = {"household": "H1", "number": "1", "day": "2024-01-01", "lines": [line]}
    checkout = {"slot": seen.slot, "cart_token": seen.cart_token, "total": money(seen.total)}
    amendment = {"lines": [line], "version": open_order.version, "total": money(open_order.total)}
    calls = {
        "POST tokens/": (None, {"email": world.owner.email, "password": factories.PASSWORD}),
        "POST orders/": (None, checkout | {"address": ID}),
        "POST orders/{id}/amend/": (open_order.pk, amendment),
        "POST staff/orders/{id}/pick/": (picked.pk, {"lines": [line]}),
        "POST staff/orders/{id}/hand-over/": (
            picked.pk,
            {"total": money(picked.payable), "tender": cash},
        ),
        "POST staff/orders/{id}/pay/": (
            unpaid.pk,
            {"amount": money(unpaid.payable), "tender": cash},
        ),
        "POST staff/orders/{id}/preview-refund/": (paid.pk, claim),
        "POST staff/orders/{id}/refund/": (
            paid.pk,
            claim | {"version": paid.version, "tender": cash},
        ),
        "POST staff/promotions/": (None, offer),
        "POST staff/promotions/preview/": (None, offer),
        "PATCH staff/promotions/{id}/": (ID, {"name": "Milk week", "version": 1}),
        "POST staff/products/": (None, {"products": [{"sku": sku, "price": "1.60"}]}),
        "POST staff/stock/": (None, {"levels": [{"sku": sku, "stock": 400}]}),
        "POST staff/order-history/": (None, {"orders": [past]}),
    }
    return {label.replace(" ", " /api/v1/"): call for label, call in calls.items()}

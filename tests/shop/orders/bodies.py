"""What the API and the pages are sent."""

from tests import factories


def major(minor):
    return f"{minor / 100:.2f}"


def checkout_body(household, **choices):
    seen = factories.checkout(household, **choices)
    body = {"slot": seen.slot, "cart_token": seen.cart_token, "total": major(seen.total)}
    return body | {"address": seen.address.pk}


def amendment_body(order, quantities, total):
    lines = [{"sku": product.sku, "quantity": each} for product, each in quantities.items()]
    return {"lines": lines, "version": order.version, "total": major(total)}


def checkout_form(page, **typed):
    """The checkout page's form as it was served, with what the shopper has filled in."""
    preview, chosen = page.context["preview"], page.context["chosen"]
    return {
        "slot": chosen.key,
        "address": page.context["form"]["address"].value(),
        "cart_token": preview.cart_token,
        "total": preview.quote.total,
    } | typed

"""What one of Larder's households asks for, with a 30-line cart."""

import time
from collections.abc import Callable
from functools import partial

from requests import Response

from benchmarks.clients import shoppers
from benchmarks.grocer import CART_LINES, Grocer
from benchmarks.timing import Case

SETTLE_SECONDS = 0.6  # after an order, for the work that is left to the worker


def shopping_cases(grocer: Grocer, url: str) -> dict[str, Case]:
    """Each page must show the whole cart and five offers."""
    (household, cart), extra = grocer.cart(), grocer.extra_sku()
    [shopper] = shoppers(grocer, url, [household], [*cart, extra])
    form: dict[str, object] = {}
    fill = partial(shopper.fill, cart)

    def shows(lines: int) -> Callable[[Response], bool]:
        return lambda answer: (
            answer.text.count('class="amount"') == lines and answer.text.count("dismiss:") >= 5
        )

    def page(path: str) -> Case:
        return Case(partial(shopper.get, path), shows(CART_LINES))

    def to_checkout() -> None:
        fill()
        form.update(shopper.look_at_checkout())

    def ordered(answer: Response) -> bool:
        time.sleep(SETTLE_SECONDS)
        return len(shopper.get(f"/api/v1{answer.headers['Location']}").json()["lines"]) == len(cart)

    fill()
    aisle = shopper.get("/api/v1/navigation/").json()["branches"][0]["path"]
    return {
        "Front page": page("/"),
        "Aisle": page(f"/aisles/{aisle}/"),
        "Search": page("/search/?q=cheese"),
        "Offers": page("/offers/"),
        "Product": page(f"/products/{shopper.ids[extra]}/"),
        "Cart": page("/cart/"),
        "Add to the cart": Case(partial(shopper.add, extra), shows(CART_LINES + 1), fill),
        "Place the order": Case(partial(shopper.order, form), ordered, to_checkout),
    }

"""Steps that the shopper's journeys share."""

import re

from playwright.sync_api import expect

from config.waiting import wait_until
from tests.services import PATIENCE

SEARCH_BOX = "Search, or paste your whole list"
FORECAST = "/api/v1/forecast/"
PASTA = "/search/?q=spaghetti"


def post(page, url, **form):
    """As the page's own forms would, but without the time that drawing the answer takes."""
    [token] = [each["value"] for each in page.context.cookies() if each["name"] == "csrftoken"]
    answer = page.request.post(url, form=form | {"csrfmiddlewaretoken": token}, max_redirects=0)
    assert answer.status == 302, answer.text()


def cart(page):
    """Quantities by product id, as the shop has them."""
    shown = re.search(r'name="shown" value="([^"]*)"', page.request.get("/cart/").text())[1]
    return {pk: int(quantity) for pk, quantity in (line.split(":") for line in shown.split()[1:])}


def open_orders(page):
    orders = page.request.get("/api/v1/orders/").json()["results"]
    return [order for order in orders if order["status"] == "confirmed"]


def become(page, household):
    """Sign in as one of the demo's households, with an empty cart and no open order."""
    front = page.request.get("/").text()
    buttons = re.findall(r'formaction="(/demo/[^"]+)".*?<b>(.*?)</b>', front)
    post(page, next(url for url, title in buttons if title == household))
    post(page, "/cart/clear/", shown=" ".join(["0", *(f"{pk}:1" for pk in cart(page))]))
    for order in open_orders(page):
        post(page, f"/orders/{order['id']}/cancel/")
    # Or a refit could land in the middle of the test, and put the tiles in another order.
    assert wait_until(lambda: not page.request.get(FORECAST).json()["catching_up"], PATIENCE)


def fill_cart(page):
    """With enough for the minimum order."""
    ids = re.findall(r'data-slot="(\d+)"', page.request.get("/search/?q=ground+coffee").text())
    post(page, "/cart/fill/", **{f"line-{pk}": f"{pk}:3" for pk in ids[:3]})


def slot(page, position=0):
    """Where a tile has its add button or its stepper."""
    return page.locator("main .tile .slot").nth(position)


def expect_order_page(page):
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Order L\d+"))

"""Two weeks of a standing order, with the real web server, worker and beat."""

import csv
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from config.waiting import wait_until
from tests.browser.checks import assert_accessible, wide_only
from tests.services import temporary_larder

PASSWORD = "a long test password"
PRODUCTS = """sku,name,category,price,sold_by,stock
coffee,Ground coffee,Pantry > Coffee,5.50,piece,20
ham,Sliced ham,Deli > Ham,8.00,weight,5000
oats,Rolled oats,Pantry > Oats,2.00,piece,10
jumbo,Jumbo rolled oats,Pantry > Oats,2.40,piece,10
"""
PROMOTIONS = "name,kind,skus,buy,value\nFive coffees,n_for_price,coffee,5,24.75\n"
SET_UP = """
from datetime import time
from shop.core.models import Shop
from shop.delivery.models import SlotPattern
Shop.objects.update(delivery_fee=300, tax_rate=7)
SlotPattern.objects.create(weekdays=list(range(7)), starts=time(9), ends=time(11), capacity=1)
"""


class Clock:
    def __init__(self, file):
        self.file = file
        self.set(datetime.now(UTC))

    def set(self, moment):
        draft = self.file.with_suffix(".new")
        draft.write_text(str((moment - datetime.now(UTC)).total_seconds()))
        draft.replace(self.file)


@pytest.fixture
def shop():
    with temporary_larder() as larder:
        larder.clock = Clock(larder.folder / "clock")
        larder.environment = {
            "PYTHONPATH": str(Path(__file__).with_name("clock")),
            "TEST_CLOCK_FILE": str(larder.clock.file),
        }
        larder.up()
        for name, text in (("products", PRODUCTS), ("promotions", PROMOTIONS)):
            (file := larder.folder / f"{name}.csv").write_text(text)
            larder.run(f"import_{name}", file)
        larder.python(SET_UP)
        yield larder


@pytest.fixture
def staff(new_context, shop):
    page = new_context().new_page()
    page.goto("/admin/")
    page.get_by_label("Email").fill("admin@localhost")
    page.get_by_label("Password").fill(shop.admin_password)
    page.get_by_role("button", name="Sign In").click()
    return page


def start_standing_order(page, day):
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill("weekly@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign Up").click()
    for query, name, taps in (("coffee", "Ground", 5), ("ham", "Sliced", 2), ("oats", "Rolled", 1)):
        page.goto(f"/search/?q={query}")
        tile = page.locator("main .tile", has=page.locator(f"a:text-matches('^{name}')"))
        for _ in range(taps):
            with page.expect_response("**/cart/change/"):
                tile.locator(".slot button").last.click()
    page.goto("/standing-order/")
    page.get_by_role("link", name="Start from my cart").click()
    page.locator(f"[name=slot][value^='delivery-{day}']").check()
    for label, text in {"Name": "Flat 2", "Street": "1 Test Row", "Town": "Testing"}.items():
        page.get_by_label(label).fill(text)
    page.get_by_label("Postcode").fill("12345")
    page.get_by_role("button", name="Start standing order").click()
    page.wait_for_url("/standing-order/")


def live_until_picking(shop, page, day, week):
    """The worker announces the order by mail, and closes it at its cut-off."""

    def newest():
        return page.request.get("/api/v1/orders/").json()["results"][0]

    def notices():
        return sum(mail.read_text().count("ready to check") for mail in shop.home.glob("mail/*"))

    cutoff = datetime.combine(day - timedelta(days=1), time(22), UTC)
    shop.clock.set(cutoff - timedelta(hours=47))
    assert wait_until(lambda: notices() >= week, 60)
    assert (newest()["status"], newest()["total"]) == ("confirmed", "33.75")
    shop.clock.set(cutoff + timedelta(hours=10))
    assert wait_until(lambda: newest()["status"] == "preparing", 60)
    return newest()["id"]


def row(staff, name):
    return staff.locator("li", has_text=name)


def weigh_ham(staff, kilos):
    row(staff, "Sliced ham").get_by_role("spinbutton").fill(kilos)
    row(staff, "Sliced ham").get_by_role("button", name="Weighed").click()


def pick_short(staff, name, found, instead=None):
    row(staff, name).get_by_role("link", name="Short").click()
    staff.locator("[name=quantity]").fill(found)
    if instead:
        staff.get_by_role("radio", name=instead).check()
    staff.get_by_role("button", name="Save").click()


def table(staff, name, first_day, last_day):
    url = f"/staff/takings/?csv={name}&first_day={first_day}&last_day={last_day}"
    return list(csv.DictReader(staff.request.get(url).text().splitlines()))


@wide_only
def test_two_weeks_from_slot_to_receipt(page, staff, shop):
    first = datetime.now(UTC).date() + timedelta(days=5)
    second = first + timedelta(weeks=1)
    start_standing_order(page, first)
    slots = page.request.get("/api/v1/slots/").json()
    assert [slot["starts_at"][:10] for slot in slots if not slot["places_left"]] == [
        str(first),
        str(second),
    ]

    order = live_until_picking(shop, page, first, week=1)
    staff.goto(f"/staff/orders/{order}/pick/")
    weigh_ham(staff, "0.54")
    pick_short(staff, "Ground coffee", "3")
    pick_short(staff, "Rolled oats", "0", instead="Jumbo rolled oats")
    # 14.85 for three of the five coffees, 4.32 of ham, the dearer oats for 2.00, 3.00 delivery.
    expect(staff.get_by_text("All picked: $24.17 to pay.")).to_be_visible()
    staff.goto(f"/staff/orders/{order}/")
    staff.get_by_role("button", name="Paid in cash").click()
    staff.goto(f"/staff/orders/{order}/refund/")
    row(staff, "Ground coffee").get_by_role("spinbutton").fill("1")
    staff.locator("[name=reason]").fill("Torn bag")
    staff.get_by_role("button", name="Work it out").click()
    expect(staff.get_by_text("The refund is $4.95")).to_be_visible()
    staff.get_by_role("button", name="Refund, and tell the household").click()
    page.goto(f"/orders/{order}/receipt/")
    for words in ("Instead of Rolled oats", "Total$24.17", "Torn bag", "Still to pay$0.00"):
        expect(page.locator("main")).to_contain_text(words)
    assert_accessible(page)

    order = live_until_picking(shop, page, second, week=2)
    staff.goto(f"/staff/orders/{order}/pick/")
    weigh_ham(staff, "0.48")
    for name in ("Ground coffee", "Rolled oats"):
        row(staff, name).get_by_role("button", name="As ordered").click()
    staff.goto(f"/staff/orders/{order}/")
    staff.get_by_role("button", name="Paid by card").click()
    page.goto(f"/orders/{order}/receipt/")
    expect(page.locator("main")).to_contain_text("Total$33.59")

    takings = {each["method"]: each["net"] for each in table(staff, "takings", first, second)}
    assert takings == {"cash": "19.22", "card": "33.59"}
    sales = table(staff, "tax", first, second)
    assert sum(Decimal(each["net"]) + Decimal(each["tax"]) for each in sales) == Decimal("52.81")
    # The coffee and oats that were not on the shelf are gone from the books too.
    products = csv.DictReader(shop.run("export_products").stdout.splitlines())
    stock = {each["sku"]: each["stock"] for each in products}
    assert stock == {"coffee": "10", "ham": "3980", "oats": "8", "jumbo": "9"}

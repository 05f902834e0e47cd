"""Every address that can be read runs the same queries however much the shop holds, and few."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client
from django.utils import timezone

from recommender.search.current import SESSION_KEY
from recommender.search.models import Synonym
from recommender.search.services import remember, save_list
from shop.accounts.models import Household
from shop.cart.models import Cart
from shop.catalogue.models import Product
from shop.clients.tokens import issue_token
from shop.delivery.models import ClosedDay
from shop.standing import schedule
from tests import factories
from tests.api.urls import every_url
from tests.api.world import ID, build_world, undone
from tests.shop.fulfilment import work

pytestmark = pytest.mark.django_db

BUDGET = 12
LIST = "milk, bananas, spagetti, cat food, zanzibar"
TRANSACTION_CONTROL = ("SAVEPOINT", "RELEASE", "ROLLBACK")
# Django's own confirmations and logs. A confirmation looks at each row that would go.
UNCOUNTED = r"/admin/.*/(delete|history)/"


def addresses(world):
    """All in the URLconf, then those that work only when told more, and another kind of order."""
    found = [url.path for url in every_url(world) if "GET" in url.methods]
    slot = factories.checkout(world.owner.household).slot
    day, paid = world.orders[0].slot.starts_at.date(), world.orders[-1].pk
    asked = {
        "q=milk": ["/search/", "/search/suggestions/"],
        f"q={LIST}": ["/search/"],
        "q=xyzzy": ["/search/"],
        "sort=price": ["/aisles/", "/navigation/"],
        f"slot={slot}": ["/checkout/"],
        "with_cart": [f"/orders/{ID}/change/"],
        f"list={LIST}": ["/offers/", "/offers/beside-cart/"],
        f"day={day}": ["/staff/", "/staff/goods/", "/staff/sheet/", "/staff/orders/"],
        f"first_day={timezone.localdate()}&last_day={day}": ["/staff/takings/"],
        f"sku={world.product.sku}": [f"/staff/orders/{ID + 1}/substitutes/"],
    }
    more = [f"{path}?{query}" for query, paths in asked.items() for path in paths]
    more += [path.replace(str(ID), str(paid)) for path in found if f"/orders/{ID}/" in path]
    either = [start + path for path in more for start in ("", "/api/v1")]
    return [path for path in found + either if not re.match(UNCOUNTED, path)]


def make_it_the_worst_case(world):
    """The world has a running trial already, and its household a cart and an open order."""
    household = world.owner.household
    Household.objects.filter(pk=household.pk).update(allergens=["peanuts"], diets=["vegetarian"])
    Cart.objects.filter(household=household).update(codes=["SAVE"])
    for product in Product.objects.filter(name__in=["Bananas", "Spaghetti", "Goat milk"]):
        factories.edit(product, allergens_complete=True)
    for product in Product.objects.filter(name__startswith="Value")[:8]:
        factories.promotion(products=[product], percent=10, limit_per_household=2, limit_total=99)
    factories.edit(product, stock=0)
    save_list(household, household.lists.get().name, LIST)


def grow(world):
    """More of everything that any list shows."""
    household, now = world.owner.household, timezone.now()
    goods = [
        factories.product(f"Milk {n}", aisle=f"Dairy > Milk {n}", maker=f"Farm {n}", stock=99)
        for n in range(4)
    ]
    basket = dict.fromkeys([*goods, world.product], 1)
    for number, product in enumerate(goods):
        factories.promotion(products=[product], percent=5, limit_total=99)
        neighbour = factories.user(is_staff=True)
        neighbour.groups.set(Group.objects.all())
        address = factories.address(neighbour.household)
        terms = schedule.Terms(schedule.first_openings(now)[-1].key, address=address)
        schedule.save_standing(neighbour.household, terms, now, {product.pk: 1})
        factories.order(neighbour.household, basket)
        factories.user(household=household)
        factories.address(household)
        factories.past_order(household, now.date() - timedelta(number + 1), basket)
        save_list(household, f"List {number}", LIST)
        remember(household, {f"thing {product.name}": product}, now)
        issue_token(world.owner)
        Synonym.objects.create(typed=f"word{number}", finds="milk")
        ClosedDay.objects.create(day=now.date() + timedelta(100 + number))
    for tender in (None, work.CASH):
        order = work.due_order(household, basket)
        for product in basket:
            work.pick(order, product, 1)
        work.deliver(order, tender)
    factories.order(household, basket)
    factories.cart(household, basket)
    Cart.objects.filter(household=household).update(codes=["SAVE"])


def count_queries(send, *arguments):
    """None unless it gives a page."""
    queries = []

    def watch(execute, sql, *rest):
        if not sql.startswith(TRANSACTION_CONTROL):
            queries.append(sql)
        return execute(sql, *rest)

    with undone(), connection.execute_wrapper(watch):
        answer = send(*arguments)
        answer.getvalue()
    return len(queries) if answer.status_code == 200 else None


def test_no_read_grows_with_the_shop_and_none_outside_the_admin_exceeds_the_budget(admin_user):
    world = build_world()
    make_it_the_worst_case(world)
    browser, office = Client(), Client()
    browser.force_login(world.owner)
    office.force_login(admin_user)
    # A token's first call also records its use, and here every call is undone.
    app, till = factories.api_client(world.owner), factories.api_client(admin_user)
    paths = addresses(world)
    quoted = {"lines": [{"sku": world.product.sku, "quantity": 1}], "codes": ["SAVE"]}

    def read_everything():
        # The process loads what it keeps.
        for path in ("/", "/search/?q=milk", "/aisles/?sort=price", f"/list/{ID}/"):
            browser.get(path)
        assert SESSION_KEY in browser.session
        counts = {
            "list": count_queries(browser.post, "/list/", {"q": LIST}),
            "match": count_queries(app.post, "/api/v1/lists/match/", {"text": LIST}),
            "quote": count_queries(app.post, "/api/v1/quote/", quoted),
        }
        for path in paths:
            is_staffs = re.search("/admin/|/staff/", path)
            counts[path] = count_queries((office if is_staffs else browser).get, path)
            if path.startswith("/api/"):
                counts[f"{path} by token"] = count_queries((till if is_staffs else app).get, path)
        return {name: count for name, count in counts.items() if count}

    small = read_everything()
    grow(world)
    large = read_everything()

    assert (
        large.keys()
        >= small.keys()
        >= {"list", "match", "quote", "/checkout/", "/admin/orders/order/"}
    )
    assert not {name: (small[name], large[name]) for name in small if large[name] > small[name]}
    budgeted = [name for name in small if not name.startswith("/admin/")]
    assert not {name: small[name] for name in budgeted if small[name] > BUDGET}

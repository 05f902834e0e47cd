"""The staff's pages and endpoints: who may use them, and an order's way through each."""

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.core.current import open_shop
from shop.fulfilment.picking import Pick, record_pick
from shop.payments.models import Payment
from tests import factories
from tests.shop.core.admin_pages import queries_for
from tests.shop.fulfilment.work import deliver, due_order, fresh, pick, refund, staff

pytestmark = pytest.mark.django_db

PICK, DOOR, REFUND = {"pick_order"}, {"hand_over_order"}, {"refund_order"}
TAKINGS, RECALL = {"view_takings"}, {"recall_product"}
PAGES = {
    "GET ": PICK | DOOR | REFUND,
    "GET goods/": PICK,
    "GET sheet/": DOOR,
    "GET unpaid/": DOOR | REFUND,
    "GET takings/": TAKINGS,
    "GET orders/0/": DOOR | REFUND,
    "GET orders/0/pick/": PICK,
    "POST orders/0/pick/0/": PICK,
    **{f"POST orders/0/{action}/": DOOR for action in ("hand-over", "fail", "pay")},
    "POST orders/0/refund/": REFUND,
    "POST recalls/": RECALL,
    "POST recalls/0/": RECALL,
}
ENDPOINTS = {
    **dict.fromkeys(["GET orders/", "GET orders/0/"], PICK | DOOR | REFUND),
    **dict.fromkeys(["GET orders/unpaid/", "GET orders/0/receipt/"], DOOR | REFUND),
    **dict.fromkeys(["GET goods/", "GET orders/0/goods/", "GET orders/0/substitutes/"], PICK),
    "POST orders/0/pick/": PICK,
    **{f"POST orders/0/{action}/": DOOR for action in ("hand-over", "fail", "pay")},
    **dict.fromkeys(["POST orders/0/refund/", "POST orders/0/preview-refund/"], REFUND),
    "GET takings/": TAKINGS,
    **{f"POST recalls/{action}": RECALL for action in ("", "preview/", "0/lift/")},
    "GET recalls/": RECALL,
}


def open_to(client, root, requests):
    def status(method, path):
        return client.generic(method, root + path).status_code

    return {each for each in requests if status(*each.split(" ")) not in (302, 401, 403)}


@pytest.mark.parametrize("job", sorted(PICK | DOOR | REFUND | TAKINGS | RECALL | {"change_order"}))
def test_each_permission_opens_its_own_job_and_no_other(client, job):
    client.force_login(staff(job))
    for root, requests in (("/staff/", PAGES), ("/api/v1/staff/", ENDPOINTS)):
        assert open_to(client, root, requests) == {r for r, jobs in requests.items() if job in jobs}
    assert ("/staff/takings/" in client.get("/admin/").text) == (job in TAKINGS)


def test_guests_and_former_staff_are_shut_out(client, user):
    user.user_permissions.set(Permission.objects.all())
    for _ in range(2):
        assert not open_to(client, "/staff/", PAGES) | open_to(client, "/api/v1/staff/", ENDPOINTS)
        client.force_login(user)


@pytest.fixture
def goods():
    return (
        factories.product("Whole milk", 100, aisle="Dairy > Milk"),
        factories.product("Ham", 800, sold_by="weight", aisle="Counter"),
        factories.product("Organic whole milk", 150, aisle="Dairy > Milk", barcode="4001"),
    )


def test_an_order_goes_from_shelf_to_refund_by_pages(admin_client, household, user, goods):
    milk, ham, other = goods
    factories.address(household, phone="030 1234")
    order = due_order(household, {milk: 3, ham: 500}, note="Ring <b>twice</b>")
    url, day = f"/staff/orders/{order.pk}/", {"day": order.slot.starts_at.date()}

    def post(path, **form):
        return admin_client.post(url + path, form, follow=True).text

    assert "0 of 2 picked" in admin_client.get("/staff/", day).text
    for page in (admin_client.get("/staff/goods/", day), admin_client.get(f"{url}pick/")):
        assert page.text.index("Counter") < page.text.index("Dairy &gt; Milk")
    assert "Check the weight" in post(f"pick/{ham.pk}/", quantity="5.4")
    assert "1 product to pick" in post(f"pick/{ham.pk}/", quantity="0.54")
    assert other.title in admin_client.get(f"{url}pick/{milk.pk}/").text
    assert "No product has" in post(f"pick/{milk.pk}/", quantity=1, code="4002")
    assert "decimal" in post(f"pick/{milk.pk}/", quantity=1, code="4001", substitute_quantity=1.5)
    assert "All picked: $7.32" in post(f"pick/{milk.pk}/", quantity=1, code="4001")
    sheet = admin_client.get("/staff/sheet/", day).text
    assert all(words in sheet for words in ("030 1234", "Ring &lt;b&gt;", "$7.32"))

    assert "has been handed over" in post("hand-over/", total=732, method="")
    assert order.number in admin_client.get("/staff/unpaid/").text
    assert "is paid" in post("pay/", total=732, method="card", reference="T-7")
    claim = {f"supply-{each.pk}": int(each.is_substitute) for each in order.supplies.all()}
    claim |= {"version": fresh(order).version, "method": "cash"}
    assert "The refund is $1.00" in post("refund/", **claim)
    assert "has been recorded" in post("refund/", **claim, confirm=100)
    assert "just been changed" in post("refund/", **claim, confirm=100)
    assert "$6.32" in admin_client.get("/staff/takings/").text
    assert "T-7" in admin_client.get(f"/admin/orders/order/{order.pk}/change/").text

    admin_client.force_login(user)
    assert "Only 1 of 3. Instead: 2 Organic" in admin_client.get(order.get_absolute_url()).text
    assert "Instead of Whole milk" in admin_client.get(f"/orders/{order.pk}/receipt/").text
    admin_client.force_login(factories.user())
    assert admin_client.get(f"/orders/{order.pk}/receipt/").status_code == 404


def test_an_order_goes_from_shelf_to_refund_by_api(admin_user, api, household, goods):
    milk, ham, other = goods
    order, office = due_order(household, {milk: 3, ham: 500}), factories.api_client(admin_user)
    url, day = f"/api/v1/staff/orders/{order.pk}/", {"day": order.slot.starts_at.date()}
    assert office.get("/api/v1/staff/orders/", day).json()["results"][0]["due"] == "7.00"
    assert office.get("/api/v1/staff/goods/", day).json() == office.get(f"{url}goods/").json()
    assert office.get(f"{url}substitutes/", {"sku": milk.sku}).json()[0]["sku"] == other.sku
    lines = [
        {"sku": milk.sku, "quantity": 1, "substitute": "4001", "substitute_quantity": 2},
        {"sku": ham.sku, "quantity": 540},
    ]
    assert office.post(f"{url}pick/", {"lines": lines * 2}).status_code == 400
    assert office.post(f"{url}pick/", {"lines": lines}).json()["charged"] == "7.32"
    own = f"/api/v1/orders/{order.pk}/receipt/"
    assert api.get(own).json()["code"] == "not_handed_over"

    assert (
        office.post(f"{url}hand-over/", {"total": "7.32", "tender": None}).json()["due"] == "7.32"
    )
    receipt = office.post(f"{url}pay/", {"amount": "7.32", "tender": {"method": "cash"}}).json()
    claim = {"lines": [{"supply": receipt["supplies"][-1]["id"], "quantity": 270}]}
    assert office.post(f"{url}preview-refund/", claim).json()["paid_back"] == "2.16"
    claim |= {"version": receipt["version"], "tender": {"method": "cash"}}
    assert office.post(f"{url}refund/", claim).json() == api.get(own).json()
    assert factories.api_client(factories.user()).get(own).status_code == 404
    today = Payment.objects.last().made_at.date()
    takings = office.get("/api/v1/staff/takings/", {"first_day": today, "last_day": today}).json()
    assert takings["methods"][0]["net"] == takings["tax"][0]["rates"][0]["gross"] == "5.16"


def test_a_failure_needs_a_reason_by_page_and_by_api(admin_client, admin_user, household, goods):
    first, second = (due_order(household, {goods[0]: 1}) for _ in range(2))
    page, endpoint = f"/staff/orders/{first.pk}/fail/", f"/api/v1/staff/orders/{second.pk}/fail/"
    office, reason = factories.api_client(admin_user), {"reason": "Gate locked"}
    assert "Say why" in admin_client.post(page, follow=True).text
    assert office.post(endpoint).status_code == 400
    assert "Gate locked" in admin_client.post(page, reason, follow=True).text
    assert office.post(endpoint, reason).json()["status"] == "failed"


@pytest.mark.parametrize("day", ["soon", "0001-01-01", "9999-12-31"])
def test_a_bad_day_gets_a_clear_answer(admin_client, day):
    assert "not a date" in admin_client.get("/staff/", {"day": day}).text
    assert "errorlist" in admin_client.get("/staff/takings/", {"first_day": day}).text
    assert admin_client.get("/api/v1/staff/goods/", {"day": day}).status_code == 400


def test_queries_grow_neither_with_the_order_nor_with_the_day(admin_client, admin_user):
    def counts(size):
        products = [factories.product(stock=9, maker="Acme") for _ in range(size)]
        *_, order = (due_order(admin_user.household, dict.fromkeys(products, 2)) for _ in products)
        day, url = f"?day={order.slot.starts_at.date()}", f"/staff/orders/{order.pk}/"
        other = factories.product()
        with open_shop(), CaptureQueriesContext(connection) as acting:
            record_pick(
                order, {p.pk: Pick(1, True, other.pk, 1) for p in products}, order.cutoff_at
            )
        before = [f"/staff/{page}{day}" for page in ("", "goods/", "sheet/")]
        before += [url, f"{url}pick/", f"/api/v1{url}", f"/api/v1/staff/orders/{day}"]
        found = [len(acting), *(queries_for(admin_client, each) for each in before)]
        refund(deliver(pick(order, products[0], 2)), dict.fromkeys(products, 1))
        own = f"/orders/{order.pk}/"
        shoppers = [own, f"{own}receipt/", f"/api/v1{own}", f"/api/v1{own}receipt/"]
        found += [queries_for(admin_client, each) for each in (url, f"{url}refund/", *shoppers)]
        assert max(found[-4:]) <= 12
        return found

    assert counts(2) == counts(4)


def test_the_admin_finds_orders_by_number_reference_or_part_of_an_address(admin_client, user):
    milk = factories.product()
    own, other = (factories.order(each.household, {milk: 1}) for each in (user, factories.user()))

    def found(term):
        page = admin_client.get("/admin/orders/order/", {"q": term})
        return list(page.context["cl"].result_list)

    for term in (own.number, user.household.reference, user.email[1:-2].upper()):
        assert found(term) == [own]
    assert (found("example.com"), found("nobody")) == ([other, own], [])

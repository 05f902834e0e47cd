import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.utils import timezone

from shop.accounts.models import Household
from shop.cart.models import CartLine
from shop.catalogue.models import Product
from shop.catalogue.services import set_on_sale
from shop.catalogue.signals import product_recalled
from shop.core.errors import Refusal
from shop.delivery.models import Slot
from shop.mail.models import Mail
from shop.orders.amending import Amendment, amend_order, preview_amendment
from shop.recalls.models import Recall
from shop.recalls.reach import reach_of
from shop.recalls.recalling import lift_recall, recall_product
from tests import factories
from tests.shop.fulfilment.work import deliver, due_order, fresh, pick, shelf, staff

pytestmark = pytest.mark.django_db


@pytest.fixture
def brie():
    return factories.product("Brie", 300, stock=20)


@pytest.fixture
def feta():
    return factories.product("Feta", 300, stock=20)


def ago(days):
    return timezone.localdate() - timedelta(days)


def recall(product, days=7):
    return recall_product(product, ago(days), ago(0), "Do not eat it.", staff(), timezone.now())


def warned():
    return sorted(mail.recipient for mail in Mail.objects.filter(subject__contains="recall"))


def test_nothing_puts_it_back_on_sale_until_the_recall_is_lifted(brie, tmp_path):
    stale = Product.objects.get()
    made = recall(brie)
    (file := tmp_path / "products.csv").write_text(f"sku,price,on_sale\n{brie.sku},4.00,yes\n")
    call_command("import_products", file)
    factories.edit(stale, on_sale=True)
    set_on_sale(Product.objects.all(), on_sale=True, now=timezone.now())
    stored = Product.objects.get()
    assert (stored.price, stored.on_sale) == (400, False)
    stored.on_sale = True
    with pytest.raises(ValidationError, match="recalled"):
        stored.clean()

    lift_recall(made, timezone.now())
    assert not Product.objects.get().on_sale
    call_command("import_products", file)
    assert Product.objects.get().on_sale


def test_it_leaves_carts_and_open_orders_whose_rest_keeps_its_offer(user, household, brie, feta):
    factories.promotion("n_for_m", [brie, feta], buy=3, pay=2)
    order = factories.order(household, {brie: 1, feta: 2})
    factories.cart(household, {brie: 1, feta: 1})
    recall(brie)
    order = fresh(order)
    assert (order.quantities(), order.discount, order.total) == ({feta.pk: 2}, 200, 400)
    assert (shelf(brie), CartLine.objects.get().product) == ((20, 0), feta)
    assert warned() == [user.email]
    assert deliver(order).charged == 400


def amend(order, quantities):
    order, now = fresh(order), timezone.now()
    amendment = Amendment({product.pk: quantity for product, quantity in quantities.items()})
    total = preview_amendment(order, amendment, now).quote.total
    return amend_order(order, amendment, now, version=order.version, total=total)


def test_changing_the_order_afterwards_costs_neither_offer_nor_free_delivery(household, brie, feta):
    factories.shop(delivery_fee=500)
    factories.promotion("n_for_m", [brie, feta], buy=3, pay=2)
    factories.promotion("free_delivery", min_spend=600)
    order = factories.order(household, {brie: 1, feta: 2})
    recall(brie)
    bread = factories.product("Bread", 50)
    assert [amend(order, {bread: count}).total for count in (1, 2)] == [450, 500]
    assert (shelf(brie), fresh(order).quantities()) == ((20, 0), {feta.pk: 2, bread.pk: 2})
    # What the shopper takes out is given up as ever.
    assert amend(order, {feta: 1, bread: 0}).total == 300


def test_a_struck_line_never_takes_a_discount_from_its_replacement(household, brie, feta):
    factories.promotion("n_for_m", [brie, feta], buy=3, pay=2)
    order = factories.order(household, {brie: 1, feta: 2})
    recall(brie)
    assert amend(order, {feta: 3}).total == 600


def test_an_order_of_nothing_else_is_cancelled(household, brie):
    order = factories.order(household, {brie: 2})
    recall(brie)
    assert (fresh(order).status, Slot.objects.get().booked) == ("cancelled", 0)
    assert shelf(brie) == (20, 0)


def test_it_leaves_picked_boxes_too_even_as_a_substitute(household, brie, feta):
    boxed = pick(due_order(household, {brie: 2}), brie, 1, instead=feta, of=1)
    stood_in = pick(due_order(household, {feta: 2}), feta, 1, instead=brie, of=1)
    half_picked = pick(due_order(household, {feta: 1, brie: 1}), feta, 1)
    recall(brie)
    with pytest.raises(Refusal, match="recalled"):
        pick(boxed, brie, 1)
    for order in map(deliver, (boxed, stood_in, half_picked)):
        assert order.charged == 300
        assert order.supplies.get(quantity__gt=0).product == feta
    assert shelf(brie) == (18, 0)


def test_a_box_is_stopped_at_the_door_before_the_recall_has_reached_it(household, brie):
    order = pick(due_order(household, {brie: 1}), brie, 1)
    Product.objects.update(on_sale=False, recalled=True)
    with pytest.raises(Refusal, match="recalled"):
        deliver(order)


def test_those_who_received_it_between_the_days_are_mailed_once(brie, feta):
    bought, stood_in, imported, earlier, short = (factories.user() for _ in range(5))
    deliver(due_order(bought.household, {brie: 1}))
    deliver(pick(due_order(stood_in.household, {feta: 1}), feta, 0, instead=brie, of=1))
    factories.past_order(imported.household, ago(7), {brie: 1})
    factories.past_order(earlier.household, ago(8), {brie: 1})
    deliver(pick(due_order(short.household, {brie: 1}), brie, 0, instead=feta, of=1))
    by_phone = Household.objects.create()
    factories.address(by_phone, phone="030 1234")
    factories.past_order(by_phone, ago(1), {brie: 1})

    recall(brie)
    first, *others = reach_of(recall(brie)).received
    assert (first.household, first.phones, len(others)) == (by_phone, ["030 1234"], 3)
    assert warned() == sorted(each.email for each in (bought, stood_in, imported))
    recall(brie, days=8)
    assert (len(warned()), Recall.objects.count()) == (4, 1)


def test_higher_apps_hear_of_it(brie):
    heard = []

    def listen(product, **_):
        heard.append(product)

    product_recalled.connect(listen)
    recall(brie)
    product_recalled.disconnect(listen)
    assert heard == [brie]


def test_the_admin_action_previews_and_then_recalls(admin_client, user, household, brie):
    factories.past_order(household, ago(1), {brie: 1})
    chosen = {"action": "recall", "_selected_action": brie.pk}
    assert brie.sku in admin_client.post("/admin/catalogue/product/", chosen, follow=True).text
    form = {"sku": brie.sku, "first_day": ago(7), "last_day": ago(0), "advice": "Bin it."}
    assert user.email in admin_client.post("/staff/recalls/", form).text
    assert (Product.objects.get().on_sale, warned()) == (True, [])
    page = admin_client.post("/staff/recalls/", form | {"confirm": brie.sku}, follow=True)
    assert "Bin it." in Mail.objects.get().body
    assert "Lifted on" in admin_client.post(page.request["PATH_INFO"], follow=True).text


def test_a_recall_with_long_advice_can_be_run_again_from_its_page(admin_client, brie):
    advice = "Μην το φάτε. " * 150
    made = recall_product(brie, ago(7), ago(1), advice, staff(), timezone.now())
    [link] = re.findall(
        r'"(/staff/recalls/\?[^"]*)"', admin_client.get(made.get_absolute_url()).text
    )
    assert len(link) < 4094  # the longest request line that gunicorn takes
    form = admin_client.get(link).context["form"]
    assert [field.value() for field in form] == [brie.sku, ago(7), ago(1), advice]


def test_the_api_previews_recalls_and_lifts(household, brie, feta):
    api, url = factories.api_client(staff("recall_product")), "/api/v1/staff/recalls/"
    order = factories.order(household, {brie: 1, feta: 1})
    body = {"sku": brie.sku, "first_day": ago(7), "last_day": ago(0), "advice": "Bin it."}
    assert api.post(url, body | {"last_day": ago(8)}).json()["code"] == "bad_period"
    preview, made = api.post(f"{url}preview/", body).json(), api.post(url, body).json()
    assert made["reach"] == preview
    assert preview["expecting"][0]["orders"] == [order.number]
    assert api.post(f"{url}{made['id']}/lift/").json()["lifted_at"]

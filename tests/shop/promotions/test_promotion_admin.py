import pytest
from django.utils import timezone

from shop.promotions.models import Promotion
from shop.promotions.till import Till
from tests import factories
from tests.factories import product, promotion
from tests.shop.core.admin_pages import OpenForm, queries_for

LIST = "/admin/promotions/promotion/"


def total(goods):
    return Till(timezone.now()).quote({goods: 3}, delivery_fee=100).total


@pytest.mark.parametrize(
    ("kind", "deal", "paid"),
    [
        ("percent_off", "10% off", 640),
        ("amount_off", "$1.50 off", 250),
        ("fixed_price", "Now $1.50", 550),
        ("n_for_m", "3 for 2", 500),
        ("n_for_price", "3 for $1.50", 250),
        ("basket_percent_off", "10% off", 640),
        ("basket_amount_off", "$1.50 off", 550),
        ("free_delivery", "Free delivery", 600),
    ],
)
def test_each_kind_reaches_the_till_with_only_its_own_terms(admin_client, kind, deal, paid):
    milk = product(price=200)
    assert total(milk) == 700
    typed = {"percent": "10", "amount": "1.50", "buy": "3", "pay": "2", "products": milk.pk}
    assert OpenForm(admin_client, f"{LIST}add/").save(name="Sale", kind=kind, **typed) == {}
    assert total(milk) == paid
    assert deal in admin_client.get(LIST).text


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"percent": ""}, "percent"),
        ({"percent": "101"}, "percent"),
        ({"products": []}, "__all__"),
        ({"kind": "n_for_m", "buy": "2", "pay": "2"}, "pay"),
        ({"kind": "amount_off", "amount": "0.001"}, "amount"),
        ({"first_day": "2027-02-02", "last_day": "2027-02-01"}, "last_day"),
        ({"last_day": "9999-12-31"}, "last_day"),
        ({"code": "taken"}, "__all__"),
    ],
)
def test_a_promotion_that_makes_no_sense_is_refused(admin_client, typed, field):
    promotion("free_delivery", code="TAKEN")
    sound = {"name": "Sale", "percent": "10", "products": product().pk}
    assert OpenForm(admin_client, f"{LIST}add/").save(**sound | typed).keys() == {field}


def test_an_open_form_keeps_the_uses_counted_meanwhile(admin_client, household):
    milk = product()
    sale = promotion("amount_off", [milk], amount=10)
    form = OpenForm(admin_client, f"{LIST}{sale.pk}/change/")
    factories.order(household, {milk: 1})
    factories.order(household, {milk: 1})
    assert "2 orders" in form.save(limit_total="1")["limit_total"]
    assert form.save(limit_total="2") == {}
    assert Promotion.objects.get().times_used == 2
    assert "Used up" in admin_client.get(LIST).text


def test_a_deleted_promotion_leaves_the_till(admin_client):
    milk = product()
    better, worse = (promotion("amount_off", [milk], amount=amount) for amount in (20, 10))
    assert total(milk) == 340
    admin_client.post(f"{LIST}{better.pk}/delete/", {"post": "yes"})
    assert total(milk) == 370
    admin_client.post(
        LIST, {"action": "delete_selected", "_selected_action": worse.pk, "post": "1"}
    )
    assert total(milk) == 400


def test_neither_list_nor_form_runs_a_query_a_row(admin_client):
    sale = promotion("free_delivery")
    counts = []
    for number in range(3):
        promotion("free_delivery")
        goods = product(maker=f"Maker {number}", aisle=f"A > B > {number}")
        sale.products.add(goods)
        sale.categories.add(goods.category)
        counts.append(
            [queries_for(admin_client, url) for url in (LIST, f"{LIST}{sale.pk}/change/")]
        )
    assert counts[0] == counts[-1]

import pytest
from django.utils import timezone

from shop.accounts.models import Household
from shop.orders.models import Order
from shop.standing import schedule
from shop.standing.models import Occurrence
from tests import factories
from tests.grocery import COOK
from tests.shop.standing.weeks import ANNOUNCED, START, start, sweep


@pytest.fixture
def suggest(monkeypatch):
    def these(*products):
        wanted = {product.pk: 1 for product in products}
        monkeypatch.setattr("recommender.week.standing.suggest", lambda household, now: wanted)

    return these


def ordered():
    return {line.name: line.quantity for line in Order.objects.get(status="confirmed").lines.all()}


def test_the_mail_names_what_is_short_or_left_out(household, milk, mailoutbox):
    eggs, wine = factories.product("Eggs", stock=1), factories.product("Wine", min_age=18)
    tea = factories.product("Tea")
    start(household, {milk: 1, eggs: 2, wine: 1, tea: 1})
    factories.edit(tea, on_sale=False)
    sweep(ANNOUNCED)
    assert ordered() == {"Milk": 1, "Eggs": 1}
    for text in ("only have 1 of Eggs", "Wine needs you to confirm", "Tea is no longer sold"):
        assert text in mailoutbox[0].body


@pytest.mark.parametrize(
    ("cap", "added"),
    [(None, []), (0, []), (499, []), (500, ["Jam"]), (700, ["Ham"]), (800, ["Ham", "Jam"])],
)
def test_suggestions_never_take_the_total_with_delivery_past_the_cap(
    household, milk, suggest, cap, added
):
    factories.shop(delivery_fee=200)
    suggest(milk, factories.product("Ham", 300), factories.product("Jam", 100))
    start(household, {milk: 2}, cap=cap)
    sweep(ANNOUNCED)
    assert ordered() == {"Milk": 2} | dict.fromkeys(added, 1)


def test_the_cap_counts_offers_and_tax_on_top(household, milk, suggest, mailoutbox):
    factories.shop(prices_include_tax=False, tax_rate=10)
    ham = factories.product("Ham", 400)
    factories.promotion(products=[ham], percent=50)
    suggest(ham, factories.product("Jam", 10))
    start(household, {milk: 1}, cap=330)
    sweep(ANNOUNCED)
    assert (ordered(), Order.objects.get().total) == ({"Milk": 1, "Ham": 1}, 330)
    assert "within your $3.30:\n- Ham" in mailoutbox[0].body


@pytest.mark.parametrize("confirmed", [False, True])
def test_age_restricted_goods_need_the_shoppers_word(household, milk, suggest, confirmed):
    Household.objects.update(sensitive_opt_ins=["alcohol"])
    suggest(factories.product("Wine", min_age=18))
    start(household, {milk: 1}, cap=9999, age_confirmed=confirmed)
    sweep(ANNOUNCED)
    assert ("Wine" in ordered()) == confirmed


def test_an_allergic_household_gets_only_what_is_declared_safe_or_it_has_had(
    household, milk, suggest, mailoutbox
):
    safe, unwanted = (factories.product(name, allergens_complete=True) for name in ("Safe", "No"))
    had, unknown = factories.product("Had"), factories.product("Unknown")
    nuts = factories.product("Nuts", may_contain=["peanuts"], allergens_complete=True)
    factories.past_order(household, START.date(), {had: 1, nuts: 1})
    Household.objects.update(allergens=["peanuts"], unwanted=[unwanted.pk])
    suggest(safe, unwanted, had, unknown, nuts)
    start(household, {}, cap=9999)
    sweep(ANNOUNCED)
    assert list(ordered()) == ["Safe", "Had"]
    assert "Had: Allergens unknown." in mailoutbox[0].body


def test_the_real_forecast_fills_it_and_the_cart_is_left_alone(grocery):
    factories.slot_pattern(method="collection")
    household, now = grocery.cook.household, timezone.now()
    cart = factories.cart(household, {grocery["Cat food"]: 1})
    terms = schedule.Terms(schedule.first_openings(now)[3].key, cap=5000)
    schedule.save_standing(household, terms, now)
    sweep(Occurrence.objects.first().announce_at)
    assert set(ordered()) == set(COOK)
    assert cart.quantities() == {grocery["Cat food"].pk: 1}

"""Preference is learned from what was ordered, and stock from what arrived."""

from datetime import timedelta

import pytest
from django.utils import timezone

from recommender import fitting
from recommender.household import Settings
from recommender.household.tracking import Tracker
from recommender.knowledge import read_household_fit
from recommender.models import StoredHouseholdFit
from recommender.week.needs import LIKELY
from shop.catalogue.snapshot import current_catalogue
from shop.delivery.slots import openings
from shop.fulfilment.door import fail_order
from shop.fulfilment.picking import Pick, record_pick
from tests import factories


@pytest.fixture
def cook(grocery):
    return grocery.cook.household


def delivery_day(order):
    return timezone.localdate(order.slot.starts_at)


def refitted(order, days_after=1):
    fitting.refit_household(order.household_id, delivery_day(order) + timedelta(days_after))
    return read_household_fit(StoredHouseholdFit.objects.get(pk=order.household_id))


def pick(order, product, *chosen):
    record_pick(order, {product.pk: Pick(*chosen)}, order.cutoff_at)


def in_pantry(fit, figure, product):
    catalogue = current_catalogue()
    type_id = catalogue.type_ids[catalogue.rows[product.pk]]
    return getattr(fit.pantry, figure)[fit.pantry.type_ids == type_id].item()


def chance(fit, product):
    return fit.probabilities[fit.product_ids == product.pk].item()


@pytest.mark.parametrize("failed", [False, True])
def test_a_shortage_or_failed_delivery_leaves_the_pantry_empty_and_the_habit(
    grocery, cook, failed, monkeypatch
):
    # The seed is the household's id, and two fits of few particles differ by a tenth.
    monkeypatch.setattr(fitting, "SETTINGS", Settings(particles=2048))
    milk = grocery["Whole milk"]
    factories.slot_pattern()
    order = factories.order(cook, {milk: 3}, slot=openings(timezone.now())[0].key)
    full = refitted(order)
    if failed:
        fail_order(order, "Nobody in", order.cutoff_at)
    else:
        pick(order, milk, 0)
    empty = refitted(order)
    assert in_pantry(empty, "stock", milk) < 0.4 < 2 < in_pantry(full, "stock", milk)
    assert in_pantry(empty, "running_out", milk) > LIKELY
    assert in_pantry(full, "running_out", milk) < LIKELY
    assert chance(empty, milk) > chance(full, milk)
    assert empty.times_bought.sum() == full.times_bought.sum()
    use = in_pantry(full, "weekly_use", milk)
    assert in_pantry(empty, "weekly_use", milk) == pytest.approx(use, rel=0.15)


def test_a_substitute_stocks_its_type_and_is_no_preference(grocery, cook):
    plain, cherry = grocery["Plain yogurt"], grocery["Cherry yogurt"]
    order = factories.order(cook, {plain: 3})
    pick(order, plain, 0, True, cherry.pk, 2)
    fit = refitted(order, days_after=-1)
    assert in_pantry(fit, "incoming", plain) == 2
    assert fit.has_bought(plain.pk)
    assert not fit.has_bought(cherry.pk)


def test_a_substitute_of_a_type_never_ordered_is_left_out(grocery, cook):
    milk, cat_food = grocery["Whole milk"], grocery["Cat food"]
    order = factories.order(cook, {milk: 1})
    pick(order, milk, 0, True, cat_food.pk, 1)
    fit = refitted(order, days_after=-1)
    assert fit.pantry.incoming.sum() == 0
    assert not fit.has_bought(cat_food.pk)


def test_weighed_goods_count_at_their_real_weight(grocery, cook):
    ham = factories.product("Ham", 800, aisle="Ham", sold_by="weight", portion=250)
    order = factories.order(cook, {ham: 500})
    pick(order, ham, 450)
    fitting.refit_shop(timezone.localdate())
    fit = refitted(order, days_after=-1)
    assert in_pantry(fit, "incoming", ham) == pytest.approx(1.8)
    assert fit.quantities[fit.product_ids == ham.pk] == 2


def test_stored_particles_are_replayed_when_an_earlier_order_fails(grocery, cook, monkeypatch):
    basket = {grocery["Whole milk"]: 1}
    order = factories.order(cook, basket)
    factories.past_order(cook, delivery_day(order) + timedelta(weeks=1), basket)
    refitted(order, days_after=7)
    weeks, observe = [], Tracker.observe
    monkeypatch.setattr(Tracker, "observe", lambda *args: weeks.append(args[1]) or observe(*args))
    fail_order(order, "Nobody in", order.cutoff_at)
    refitted(order, days_after=7)
    assert weeks == list(range(10))

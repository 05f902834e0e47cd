from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shop.cart.models import Cart
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.delivery.models import Slot, SlotPattern
from shop.orders.amending import Amendment, amend_order, preview_amendment
from shop.orders.lifecycle import cancel_order
from shop.orders.models import Order
from shop.promotions.models import Promotion
from tests import factories
from tests.factories import save_promotion

FRIDAY = datetime(2027, 6, 4, 12, tzinfo=UTC)
SUNDAY = FRIDAY + timedelta(days=2)
TUESDAY_SLOT = "delivery-2027-06-08-0900-1100"


@pytest.fixture
def order(household, milk):
    return factories.order(household, {milk: 3}, FRIDAY)


def amend(order, quantities=(), now=SUNDAY, **changes):
    amendment = Amendment({each.pk: n for each, n in dict(quantities).items()}, **changes)
    total = preview_amendment(order, amendment, now).quote.total
    amend_order(order, amendment, now, version=order.version, total=total)
    return Order.objects.get(pk=order.pk)


def refused(*args, **kwargs):
    with pytest.raises(Refusal) as caught:
        amend(*args, **kwargs)
    return caught.value.code


def edit_offer(offer, **fields):
    offer.refresh_from_db()
    vars(offer).update(fields)
    save_promotion(offer)


def lines(order):
    return list(order.lines.values_list("name", "quantity", "total"))


def test_fridays_units_keep_their_prices_and_sundays_milk_takes_sundays(household, milk, bread):
    factories.promotion(percent=20, products=[milk, bread], last_day=FRIDAY.date())
    order = factories.order(household, {milk: 2, bread: 1}, FRIDAY)
    factories.edit(milk, SUNDAY, price=130, name="New milk")
    order = amend(order, {milk: 3})
    assert lines(order) == [("Milk", 2, 160), ("Bread", 1, 200), ("New milk", 1, 130)]
    assert lines(amend(order, {milk: 2, bread: 0})) == [("Milk", 2, 160)]


@pytest.mark.parametrize(
    ("change", "added"),
    [({"paused": True}, 250), ({"last_day": FRIDAY.date()}, 250), ({"percent": Decimal(10)}, 225)],
)
def test_confirmed_units_keep_an_offer_whatever_became_of_it(household, milk, bread, change, added):
    offer = factories.promotion(percent=50, products=[milk, bread])
    order = factories.order(household, {milk: 2}, FRIDAY)
    edit_offer(offer, **change)
    order = amend(amend(order, {bread: 1}))
    assert lines(order) == [("Milk", 2, 100), ("Bread", 1, added)]
    assert Promotion.objects.get().times_used == 1


@pytest.mark.parametrize(("code", "change"), [("", {"amount": 90}), ("MINE", {"code": ""})])
def test_an_edited_basket_offer_is_not_given_twice(household, milk, bread, code, change):
    offer = factories.promotion("basket_amount_off", amount=100, code=code)
    Cart.objects.create(household=household, codes=["MINE"])
    order = factories.order(household, {milk: 3}, FRIDAY)
    edit_offer(offer, **change)
    assert amend(order, {bread: 1}).discount == 100


def test_confirmed_and_added_units_each_have_their_terms_of_a_percentage(household, milk, bread):
    offer = factories.promotion("basket_percent_off", percent=10, min_spend=300)
    order = factories.order(household, {milk: 3}, FRIDAY)
    edit_offer(offer, min_spend=200)
    assert lines(amend(order, {bread: 2})) == [("Milk", 3, 270), ("Bread", 2, 450)]
    assert Promotion.objects.get().times_used == 1


@pytest.mark.parametrize("included", [True, False])
def test_nothing_is_added_once_shelf_prices_treat_tax_otherwise(household, milk, bread, included):
    factories.shop(tax_rate=10, prices_include_tax=included)
    order = factories.order(household, {milk: 3}, FRIDAY)
    factories.shop(prices_include_tax=not included)
    assert refused(order, {bread: 1}) == "tax_changed"
    assert amend(order, {milk: 2}).total == (200 if included else 220)


def test_added_units_complete_a_multibuy_and_removed_ones_undo_it(household, milk):
    factories.promotion("n_for_m", [milk], buy=3, pay=2)
    order = amend(factories.order(household, {milk: 2}, FRIDAY), {milk: 3})
    assert lines(order) == [("Milk", 3, 200)]
    assert amend(order, {milk: 2}).total == 200
    assert Promotion.objects.get().times_used == 0


def test_an_order_keeps_the_last_use_of_a_code_until_it_drops_below_the_spend(household, milk):
    terms = {"amount": 50, "min_spend": 300, "limit_total": 1, "limit_per_household": 1}
    factories.promotion("basket_amount_off", code="ONCE", **terms)
    Cart.objects.create(household=household, codes=["ONCE"])
    order = amend(factories.order(household, {milk: 3}, FRIDAY), {milk: 4})
    assert order.total == 350
    order = amend(order, {milk: 2})
    other = factories.user().household
    Cart.objects.create(household=other, codes=["ONCE"])
    assert factories.order(other, {milk: 3}, SUNDAY).discount == 50
    assert amend(order, {milk: 4}).discount == 0


def test_an_unused_offer_that_was_deleted_is_forgotten(household, milk):
    offer = factories.promotion("n_for_m", [milk], buy=3, pay=2)
    order = factories.order(household, {milk: 2}, FRIDAY)
    edit_offer(offer, paused=True)
    offer.delete()
    assert amend(order, {milk: 3}).total == 300


def test_an_order_can_have_what_it_holds_and_what_is_left(order, milk):
    assert refused(order, {milk: 11}) == "unavailable"
    amend(order, {milk: 10})
    assert Product.objects.get().reserved == 10


def test_units_that_are_held_survive_a_shortage(order, milk, bread):
    factories.edit(milk, stock=0)
    assert amend(order, {bread: 1}).total == 550


def test_the_cart_moves_into_the_order(order, household, milk, bread):
    cart = factories.cart(household, {milk: 1, bread: 2})
    assert lines(amend(order, with_cart=True)) == [("Milk", 4, 400), ("Bread", 2, 500)]
    assert cart.quantities() == {}


def test_moving_frees_the_old_slot_and_takes_the_new_fee_and_cutoff(order):
    factories.shop(delivery_fee=200)
    moved = amend(order, slot=TUESDAY_SLOT)
    assert (moved.total, moved.cutoff_at) == (500, datetime(2027, 6, 7, 22, tzinfo=UTC))
    assert dict(Slot.objects.values_list("pk", "booked")) == {order.slot_id: 0, moved.slot_id: 1}


def test_choosing_its_own_slot_keeps_the_agreed_fee_and_cutoff(household, milk):
    order = factories.order(household, {milk: 1}, FRIDAY, slot=TUESDAY_SLOT)
    SlotPattern.objects.update(fee=900, cutoff_time=time(8), capacity=1)
    same = amend(order, slot=TUESDAY_SLOT)
    assert (same.total, same.cutoff_at, same.slot.booked) == (100, order.cutoff_at, 1)


def test_the_preview_already_refuses_a_full_slot_or_an_address_out_of_reach(order, household):
    SlotPattern.objects.update(capacity=0)
    factories.shop(postcodes="10115")
    far = factories.address(household, postcode="99999")
    with pytest.raises(Refusal, match="filled up"):
        preview_amendment(order, Amendment(slot=TUESDAY_SLOT), SUNDAY)
    with pytest.raises(Refusal, match="do not deliver to 99999"):
        preview_amendment(order, Amendment(address=far), SUNDAY)


def test_going_from_collection_to_delivery_needs_an_own_address(order, household):
    factories.shop(collection_address="Back door")
    factories.slot_pattern(method="collection")
    order = amend(order, slot="collection-2027-06-08-0900-1100")
    assert order.address == "Back door"
    theirs = factories.address(factories.user().household)
    assert refused(order, slot=TUESDAY_SLOT) == "address_needed"
    assert refused(order, slot=TUESDAY_SLOT, address=theirs) == "address_needed"
    own = factories.address(household, street="2 New Road")
    assert "2 New Road" in amend(order, slot=TUESDAY_SLOT, address=own).address


def test_adding_restricted_goods_asks_for_the_age_once(order, milk):
    wine = factories.product("Wine", min_age=18)
    assert refused(order, {wine: 1}) == "age_not_confirmed"
    order = amend(amend(order, {wine: 1}, age_confirmed=True), {milk: 1})
    assert (order.min_age, amend(order, {wine: 0}).min_age) == (18, 0)


def test_an_order_can_be_neither_emptied_nor_overfilled(order, milk, bread, monkeypatch):
    monkeypatch.setattr("shop.orders.recording.MAX_LINES", 1)
    assert refused(order, {milk: 0}) == "order_empty"
    assert refused(order, {bread: 1}) == "order_full"


def test_a_minimum_raised_since_only_stops_the_order_from_shrinking(order, milk):
    factories.shop(minimum_order=5000)
    assert refused(order, {milk: 2}) == "below_minimum"
    assert amend(order, {milk: 4}).total == 400


def test_changes_end_exactly_at_the_cutoff(order, milk):
    assert refused(order, {milk: 1}, order.cutoff_at) == "past_cutoff"
    assert amend(order, {milk: 1}, order.cutoff_at - timedelta(microseconds=1)).total == 100


def test_an_old_version_or_an_unseen_total_is_refused(order, milk):
    more = Amendment({milk.pk: 4}, slot=TUESDAY_SLOT)
    with pytest.raises(Refusal, match=r"now \$4.00, not \$3.00"):
        amend_order(order, more, SUNDAY, version=order.version, total=300)
    assert Slot.objects.get().booked == 1
    amend(order, {milk: 5})
    assert refused(order, {milk: 4}) == "order_changed"


@pytest.fixture
def goods(db):
    factories.shop(tax_rate=Decimal("8.25"), delivery_fee=399)
    made = [factories.product(price=price, stock=50) for price in (99, 149, 333)]
    factories.promotion("n_for_m", made[:2], buy=3, pay=2, last_day=FRIDAY.date())
    factories.promotion(percent=15, products=made[1:], first_day=SUNDAY.date())
    factories.promotion("basket_amount_off", amount=101, min_spend=700)
    factories.promotion("free_delivery", min_spend=1200)
    return made


baskets = st.lists(st.integers(0, 7), min_size=3, max_size=3).filter(any)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=baskets, then=baskets, included=st.booleans())
def test_the_books_balance_through_any_amendment(household, goods, first, then, included):
    with transaction.atomic():
        factories.shop(prices_include_tax=included)
        placed = factories.order(household, dict(zip(goods, first, strict=True)), FRIDAY)
        unchanged = amend(placed)
        assert unchanged.total == placed.total
        order = amend(unchanged, zip(goods, then, strict=True))
        stored = order.lines.all()
        for line in stored:
            assert line.discount == sum(share.amount for share in line.discounts.all())
        assert order.discount == sum(line.discount for line in stored)
        delivery_tax = 0 if included else order.tax - sum(line.tax for line in stored)
        assert order.total == sum(line.total for line in stored) + order.delivery_fee + delivery_tax
        assert [product.reserved for product in Product.objects.order_by("pk")] == then
        assert {p.pk for p in Promotion.objects.filter(times_used=1)} == order.promotion_ids()
        cancel_order(order, SUNDAY)
        assert not Product.objects.exclude(reserved=0).exists()
        assert not Promotion.objects.exclude(times_used=0).exists()
        transaction.set_rollback(True)

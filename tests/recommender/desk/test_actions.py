import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from shop.imports.job import Job, run_import
from shop.imports.promotions import import_promotions
from shop.promotions import history
from shop.promotions.models import Promotion
from shop.promotions.till import Till
from tests import factories
from tests.factories import product, promotion
from tests.recommender.desk.pages import API, LIST, DeskForm, day, total_for_three


def act(desk, verb, *promotions):
    ids = [each.pk for each in promotions]
    return desk.post(f"{LIST}{verb}/", {"id": ids, "confirmed": ""}, follow=True)


def was(product):
    return Till(timezone.now()).line(product, 1).was


def listed(desk, **query):
    return {each.name for each in desk.get(LIST, query).context["cl"].result_list}


def test_pausing_and_resuming_reach_the_till_singly_and_in_bulk(desk):
    milk = product()
    better, worse = (promotion("amount_off", [milk], amount=amount) for amount in (20, 10))
    act(desk, "pause", better)
    assert total_for_three(milk) == 370
    both = {"_selected_action": [better.pk, worse.pk]}
    for action, total in (("pause_selected", 400), ("resume_selected", 340)):
        desk.post(LIST, both | {"action": action})
        assert total_for_three(milk) == total


def test_ending_asks_first_takes_effect_at_once_and_is_final(desk):
    milk = product()
    sale = promotion("amount_off", [milk], amount=10, last_day=day(9))
    asked = desk.post(LIST, {"action": "end_selected", "_selected_action": sale.pk})
    assertContains(asked, "Yes, end now")
    assert total_for_three(milk) == 370
    act(desk, "end", sale)
    assert total_for_three(milk) == 400
    assertContains(act(desk, "pause", sale), "has ended")
    assert "ended by hand" in DeskForm(desk, sale).save(last_day=day(9))["last_day"]


def test_an_ended_sale_counts_for_was_prices_only_if_it_ran(desk):
    milk, tea = product(), product("Tea")
    ran = promotion(products=[milk], percent=40)
    never_ran = promotion(products=[tea], percent=40, first_day=day(2))
    act(desk, "end", ran, never_ran)
    promotion(products=[milk, tea], percent=50, first_day=day(0))
    assert [was(milk), was(tea)] == [60, None]


@pytest.mark.parametrize("verbs", [["pause"], ["pause", "end"], ["delete"]])
def test_a_sale_counts_for_was_prices_whatever_becomes_of_its_promotion(desk, verbs):
    milk, tea = product(), product("Tea")
    ran = promotion(products=[milk], percent=40)
    never_ran = promotion(products=[tea], percent=40, paused=True)
    for verb in verbs:
        act(desk, verb, ran, never_ran)
    assert total_for_three(milk) == 400
    promotion(products=[milk, tea], percent=50, first_day=day(0))
    assert [was(milk), was(tea)] == [60, None]


def test_a_sale_counts_for_a_product_that_was_edited_out_of_it(desk_api):
    milk, tea = product(), product("Tea")
    sale = promotion(products=[milk], percent=40)
    desk_api.patch(f"{API}{sale.pk}/", {"version": sale.version, "products": [tea.sku]})
    promotion(products=[milk], percent=50, first_day=day(0))
    assert [was(milk), was(tea)] == [60, None]


def test_a_resumed_or_deepened_sale_is_one_sale_but_a_shallower_one_claims_nothing(desk):
    milk = product()
    sale = promotion(products=[milk], percent=20)
    act(desk, "pause", sale)
    act(desk, "resume", sale)
    assert was(milk) is None
    DeskForm(desk, sale).save(percent=40)
    assert was(milk) is None
    DeskForm(desk, sale).save(percent=10)
    assert was(milk) == 60


def test_a_copy_is_paused_keeps_its_scope_and_stays_private(desk):
    milk = product(aisle="Dairy", maker="Meadow")
    scope = {"categories": [milk.category], "brands": [milk.brand]}
    sale = promotion(products=[milk], **scope, percent=10, name="Sale", code="X", last_day=day(-1))
    assertContains(act(desk, "duplicate", sale), "Sale (2)")
    act(desk, "duplicate", sale)
    copy = Promotion.objects.latest("pk")
    assert (copy.name, copy.code, copy.paused, copy.last_day) == ("Sale (3)", "X-3", True, None)
    assert (copy.products.get(), copy.brands.get()) == (milk, milk.brand)
    assert copy.categories.get() == milk.category


def test_only_what_no_order_has_used_can_be_deleted_and_its_history_stays(desk, household):
    milk = product()
    unused, used = (promotion("amount_off", [milk], amount=amount) for amount in (10, 20))
    factories.order(household, {milk: 1})
    assertContains(act(desk, "delete", unused, used), "End it instead")
    assert Promotion.objects.count() == 2
    desk.post(f"{LIST}{unused.pk}/delete/", {"confirmed": ""})
    assert Promotion.objects.get() == used
    assertContains(desk.get(f"{LIST}history/"), f"Deleted: {unused.name}")
    assertContains(act(desk, "pause", unused), "no longer there")


def test_the_list_is_filtered_by_state_and_searched(desk):
    states = {
        "running": {"first_day": day(0), "last_day": day(0), "code": "SPRING"},
        "scheduled": {"first_day": day(1)},
        "paused": {"paused": True},
        "ended": {"last_day": day(-1), "paused": True},
    }
    for state, fields in states.items():
        promotion("free_delivery", name=state, **fields)
    assert [listed(desk, state=state) for state in states] == [{state} for state in states]
    assert listed(desk, q="spring") == {"running"}
    assert [count for _, _, count in desk.get(LIST).context["states"]] == [4, 1, 1, 1, 1]


def test_every_way_of_changing_a_promotion_is_logged_field_by_field(desk, desk_api, clerk):
    milk, tea = product(sku="MILK"), product("Tea", sku="TEA")
    DeskForm(desk).save(name="Sale", kind="amount_off", amount="0.10", products=milk.sku)
    sale = Promotion.objects.get()
    act(desk, "pause", sale)
    desk_api.patch(f"{API}{sale.pk}/", {"version": 2, "amount": "0.25", "products": [tea.sku]})
    run_import(
        import_promotions,
        Job(b"name,kind,min_spend\nSale,amount_off,20\n", timezone.now(), by=clerk),
    )

    changes = desk_api.get(f"{API}{sale.pk}/history/").json()["results"]
    assert {each["by"] for each in changes} == {clerk.email}
    assert [(each["via"], each["action"]) for each in changes] == [
        ("import", "changed"),
        ("api", "changed"),
        ("action", "paused"),
        ("form", "created"),
    ]
    assert changes[0]["differences"] == [{"field": "min_spend", "before": None, "after": "20.00"}]
    assert changes[1]["differences"] == [
        {"field": "amount", "before": "0.10", "after": "0.25"},
        {"field": "products", "before": ["MILK"], "after": ["TEA"]},
    ]
    page = desk.get(f"{LIST}{sale.pk}/history/")
    for row in ("<td>$0.10</td><td>$0.25</td>", "<td>MILK</td><td>TEA</td>", "<td>No</td><td>Yes"):
        assertContains(page, row)


def test_a_promotions_history_is_capped(desk, monkeypatch):
    monkeypatch.setattr(history, "MAX_CHANGES", 2)
    sale = promotion("free_delivery")
    for verb in ("pause", "resume", "end"):
        act(desk, verb, sale)
    assert [change.action for change in sale.changes.all()] == ["ended", "resumed"]

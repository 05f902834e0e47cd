from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from recommender.offers.board import Board
from recommender.results import statistics
from recommender.results.buffer import Batch, buffer
from recommender.results.findings import Findings
from recommender.results.models import WEEK, Participant, Trial
from recommender.results.readings import take_reading
from recommender.results.trials import (
    gets_plain_ranking,
    start_trial,
    stop_trial,
    take_due_readings,
)
from shop.accounts.models import Household
from shop.cart.visit import Visit
from shop.core.errors import Refusal
from shop.orders.lifecycle import cancel_order
from tests import factories

pytestmark = pytest.mark.django_db


def salted(trial, is_right):
    """The first salt that splits the households as a test needs."""
    for salt in range(1000):
        trial.salt = str(salt)
        if is_right(trial):
            trial.save()
            return trial
    raise AssertionError


def names(api, path):
    found = api.get(f"/api/v1/{path}").json()
    listed = found if isinstance(found, list) else found["results"]
    return [each["product"]["name"] for each in listed]


def test_the_share_is_met_and_each_trial_draws_afresh():
    ids = range(1, 5001)
    first, second = (set(filter(Trial(share=20, salt=each).is_plain, ids)) for each in "ab")
    assert len(first) == pytest.approx(1000, abs=90)
    assert len(first & second) == pytest.approx(200, abs=45)


def test_the_plain_group_gets_best_sellers_everywhere_until_the_trial_stops(client, grocery):
    for name in ("Pasta sauce", "Cat litter", "Plain yogurt"):
        factories.promotion(products=[grocery[name]], percent=10)
    users = grocery.cook, grocery.cat_owner
    cook, cat_owner = map(factories.api_client, users)
    personal = names(cook, "offers/"), names(cat_owner, "offers/")
    assert personal[0] != personal[1]
    trial = start_trial(50, timezone.now())
    salted(trial, lambda each: all(each.is_plain(user.household_id) for user in users))

    plain = names(cook, "offers/")
    assert plain[-1] == "Plain yogurt"  # which nobody buys
    cat_owner.put(f"/api/v1/cart/lines/{grocery['Cat food'].sku}/", {"quantity": 1})
    assert names(cat_owner, "offers/") == names(cat_owner, "offers/beside-cart/") == plain
    client.force_login(grocery.cat_owner)
    page = client.get("/offers/")
    assert [each.tile.product.name for each in page.context["suggestions"]] == plain
    assert "Often bought with" not in page.text
    assert "You have bought" not in page.text

    stop_trial(trial, timezone.now())
    cat_owner.delete("/api/v1/cart/")
    assert (names(cook, "offers/"), names(cat_owner, "offers/")) == personal


def test_the_plain_ranking_still_keeps_allergens_and_the_cart_out(household):
    nuts, tea, jam = (
        factories.product(name, **fields)
        for name, fields in [("Nuts", {"contains": ["peanuts"]}), ("Tea", {}), ("Jam", {})]
    )
    for each in (nuts, tea, jam):
        factories.promotion(products=[each], percent=10)
    household.allergens = ["peanuts"]
    factories.cart(household, {tea: 1})
    salted(start_trial(50, timezone.now()), lambda trial: trial.is_plain(household.pk))
    five = Board(Visit(household, timezone.now())).beside_cart()
    assert [each.tile.product for each in five] == [jam]


def test_guests_previews_and_those_who_opted_out_take_no_part(household):
    now = timezone.now()
    trial = salted(start_trial(50, now), lambda trial: trial.is_plain(household.pk))
    assert gets_plain_ranking(Visit(household, now))
    assert not gets_plain_ranking(Visit(household, trial.ends_at))
    assert not gets_plain_ranking(Visit(household, now, as_of=now))
    assert not gets_plain_ranking(Visit(None, now))
    household.personalised = False
    assert not gets_plain_ranking(Visit(household, now))


def test_one_trial_runs_at_a_time_with_a_sound_share():
    now = timezone.now()
    with pytest.raises(Refusal, match="10 to 50"):
        start_trial(51, now)
    trial = start_trial(50, now)
    with pytest.raises(Refusal, match="running already"):
        start_trial(50, now)
    assert start_trial(10, trial.ends_at).salt != trial.salt


def test_a_reading_counts_the_orders_of_participants_from_joining_on(monkeypatch):
    monkeypatch.setattr("recommender.results.readings.compare", lambda *columns: columns)
    tea, start = factories.product("Tea", 200), timezone.now() - 2 * WEEK
    factories.promotion(products=[tea], percent=10)
    trial, day = start_trial(50, start), timedelta(days=1)
    buyer, browser, absent = (Household.objects.create() for _ in range(3))
    Batch(joined={(trial.pk, each.pk): start + 3.5 * day for each in (buyer, browser)}).write()
    for days in (-5, 1, 4, 8):
        factories.order(buyer, {tea: 2, factories.product("Jam", 100): 1}, start + days * day)
    cancel_order(factories.order(buyer, {tea: 1}, start + 5 * day), start + 5 * day)
    factories.order(absent, {tea: 1}, start + 4 * day)

    found = take_reading(trial, start + WEEK).estimates
    rows = {name: sorted(zip(a, b, c[:, 0], strict=True)) for name, (a, b, c, _) in found.items()}
    assert rows["offers_bought"] == [(0, 0.5, 0), (1, 0.5, 1)]
    assert rows["spend"][1] == (460, 0.5, 460)
    assert rows["discount"][1] == (40, 0.5, 40)
    assert rows["order_size"] == [(0, 0, 0), (460, 1, 460)]


def test_a_trial_ends_by_itself_and_then_keeps_only_its_readings(household):
    start = timezone.now() - 20 * WEEK
    trial = start_trial(50, start)
    Batch(joined={(trial.pk, household.pk): start}).write()
    take_due_readings(start + WEEK - timedelta(seconds=1))
    assert Trial.objects.get().readings == []
    take_due_readings(timezone.now())
    findings = Findings(Trial.objects.get(), timezone.now())
    assert [each.week for each in findings.readings] == list(range(1, 13))
    assert (findings.headline, sum(findings.households.values())) == ("No clear result", 1)
    assert "needs 30 households in each group" in findings.explanation
    assert not Participant.objects.exists()


def test_shoppers_who_buy_what_suits_them_show_an_effect_through_real_pages(
    client, admin_client, grocery, monkeypatch
):
    """Each buys spaghetti and lists sauce, but takes that only if it is the first offer."""
    monkeypatch.setattr(statistics, "MIN_HOUSEHOLDS", 8)
    monkeypatch.setattr(statistics, "MIN_BUYERS", 8)
    spaghetti, sauce, litter = (grocery[n] for n in ("Spaghetti", "Pasta sauce", "Cat litter"))
    for weeks in range(1, 9):  # which makes litter the best seller
        day = timezone.localdate() - weeks * WEEK
        factories.past_order(Household.objects.create(), day, {litter: 1})
    call_command("refit", verbosity=0)
    promotions = [factories.promotion(products=[each], percent=10) for each in (sauce, litter)]
    users = [factories.user() for _ in range(18)]
    admin_client.post("/admin/results/trial/", {"share": 50})
    trial = salted(
        Trial.objects.get(), lambda t: sum(t.is_plain(u.household_id) for u in users) == 9
    )

    for user in users:
        client.force_login(user)
        client.post("/cart/change/", {"change": f"more:{spaghetti.pk}"})
        client.post("/list/", {"q": "spaghetti, pasta sauce"})
        if client.get("/offers/").context["suggestions"][0].tile.product == sauce:
            client.post("/cart/change/", {"change": f"more:{sauce.pk}"})
        factories.order(user.household, {})
    buffer.flush()
    assert "Too early to tell" in admin_client.get("/admin/results/trial/").text
    row = admin_client.get(f"/api/v1/staff/results/{promotions[0].pk}/").json()["total"]
    assert (row["shown"], row["added"], row["bought"], row["discount"]) == (18, 9, 9, "1.80")

    stop_trial(trial, trial.started_at + WEEK)
    monkeypatch.setattr(timezone, "now", lambda: trial.started_at + WEEK)
    [found] = admin_client.get("/api/v1/staff/trials/").json()["results"]
    primary = found["measures"][0]
    assert (found["verdict"], found["households"]) == ("higher", {"personal": 9, "plain": 9})
    assert (primary["personal"], primary["plain"]) == pytest.approx((1, 0), abs=0.01)
    assert found["measures"][1]["difference"] == pytest.approx(1.80, abs=0.01)
    assert (
        "The personal ranking sells more offers" in admin_client.get("/admin/results/trial/").text
    )

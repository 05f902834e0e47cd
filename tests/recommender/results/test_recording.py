import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config import database
from recommender.results import buffer as buffering
from recommender.results import counts, recording
from recommender.results.buffer import Batch, Buffer, Key, buffer
from recommender.results.models import DayCount, Encounter
from recommender.results.reports import by_day, chosen_period, total
from recommender.results.tasks import sweep_results
from recommender.results.trials import start_trial
from shop.accounts.models import Household
from shop.privacy.personalisation import set_personalised
from shop.promotions.future import SESSION_KEY
from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def milk():
    return factories.product("Milk", 200, aisle="Dairy")


@pytest.fixture
def offer(milk):
    return factories.promotion(categories=[milk.category], percent=10)


def counted(promotion):
    buffer.flush()
    figures = total(by_day(chosen_period(None, None), promotion))
    return figures.shown, figures.added, figures.added_after_shown


def tap(client, product, change="more"):
    data = {"change": f"{change}:{product.pk}"}
    assert client.post("/cart/change/", data, headers={"HX-Request": "true"}).status_code == 200


def test_a_household_counts_once_a_day_however_often_offers_are_redrawn(shopper, api, milk, offer):
    for page in ("/", "/offers/", "/"):
        shopper.get(page)
        assert counted(offer) == (1, 0, 0)
    api.get("/api/v1/offers/")
    tap(shopper, milk)
    tap(shopper, milk)
    assert counted(offer) == (1, 1, 1)


@pytest.mark.parametrize("path", ["offers/", "offers/beside-cart/"])
def test_api_clients_count_as_pages_do(api, milk, offer, path):
    api.get(f"/api/v1/{path}")
    api.put(f"/api/v1/cart/lines/{milk.sku}/", {"quantity": 1})
    assert counted(offer) == (1, 1, 1)


def test_adding_before_seeing_is_not_taking_up(api, milk, offer):
    factories.product("Cream", aisle="Dairy")
    api.put(f"/api/v1/cart/lines/{milk.sku}/", {"quantity": 1})
    api.get("/api/v1/offers/")
    assert counted(offer) == (1, 1, 0)


def test_taking_out_and_being_refused_are_not_adding(shopper, api, household, milk, offer):
    factories.cart(household, {milk: 2})
    tap(shopper, milk, "less")
    factories.edit(milk, stock=1)
    assert api.put(f"/api/v1/cart/lines/{milk.sku}/", {"quantity": 5}).status_code == 409
    assert counted(offer)[1] == 0


def test_nothing_is_added_to_a_promotion_that_is_used_up(shopper, milk):
    once = factories.promotion(products=[milk], percent=10, limit_total=1)
    tap(shopper, milk)
    factories.order(Household.objects.create(), {milk: 1})
    shopper.force_login(factories.user())
    tap(shopper, milk)
    assert counted(once)[1] == 1


def test_a_guest_counts_from_having_a_cart_so_a_crawler_never_does(client, offer):
    client.get("/offers/")
    assert counted(offer) == (0, 0, 0)
    tap(client, factories.product("Bread"))
    assert counted(offer) == (1, 0, 0)


def test_a_basket_offer_is_shown_as_a_goal_and_a_code_never(shopper, milk):
    goal = factories.promotion("free_delivery", min_spend=5000)
    coded = factories.promotion(products=[milk], percent=50, code="HALF")
    shopper.get("/")
    assert counted(goal) == (0, 0, 0)
    tap(shopper, milk)
    assert (counted(goal), counted(coded)) == ((1, 0, 0), (0, 0, 0))


def test_a_preview_records_nothing(admin_client, milk, offer):
    session = admin_client.session
    session[SESSION_KEY] = (timezone.now() + timedelta(days=3)).isoformat()
    session.save()
    admin_client.get("/offers/")
    admin_client.post("/cart/change/", {"change": f"more:{milk.pk}"})
    buffer.flush()
    assert not Encounter.objects.exists()


def test_opting_out_removes_what_is_stored_and_what_is_waiting(shopper, household, offer):
    trial = start_trial(50, timezone.now())
    shopper.get("/")
    buffer.flush()
    assert (household.encounters.count(), trial.participants.count()) == (1, 1)
    shopper.get("/")
    set_personalised(household, personalised=False)
    buffer.flush()
    shopper.get("/")
    assert not buffer._waiting
    assert (household.encounters.count(), trial.participants.count()) == (0, 0)


def test_what_was_deleted_while_it_waited_spoils_nothing_else(household, offer):
    now, gone = timezone.now(), Household.objects.create()
    keys = [(offer.pk, household.pk), (offer.pk, gone.pk), (offer.pk + 1, household.pk)]
    buffer.add(Batch({Key(promotion, now.date(), who): now for promotion, who in keys}))
    gone.delete()
    assert counted(offer) == (1, 0, 0)
    connection.check_constraints()
    household.members.all().delete()
    household.delete()
    assert not Encounter.objects.exists()


def test_processes_may_write_in_any_order(household, offer):
    now = timezone.now()
    key = Key(offer.pk, now.date(), household.pk)
    Batch(first_shown={key: now + timedelta(seconds=2)}).write()
    Batch(last_added={key: now + timedelta(seconds=1)}).write()
    assert counted(offer) == (1, 1, 0)
    Batch(first_shown={key: now}).write()
    assert counted(offer) == (1, 1, 1)


def test_recording_and_a_trial_add_no_query(shopper, api, milk, offer, monkeypatch):
    def queries():
        shopper.get("/")
        with CaptureQueriesContext(connection) as made:
            shopper.get("/offers/")
            shopper.post("/cart/change/", {"change": f"more:{milk.pk}"})
            api.get("/api/v1/offers/beside-cart/")
        return len(made)

    queries()
    with monkeypatch.context() as patch:
        patch.setattr(recording, "events_of", lambda visit, notes: Batch())
        without = queries()
    start_trial(50, timezone.now())
    assert queries() == without


def test_a_failure_to_record_fails_no_page(shopper, offer, monkeypatch, caplog):
    monkeypatch.setattr(buffer, "add", lambda batch: 1 / 0)
    assert shopper.get("/").status_code == 200
    assert "could not be counted" in caplog.text


def test_one_thread_writes_a_bounded_batch_and_survives_a_failure(monkeypatch, caplog):
    now, own, sizes = timezone.now(), Buffer(), []
    monkeypatch.setattr(buffering, "MAX_WAITING", 3)
    monkeypatch.setattr(Batch, "write", lambda batch: sizes.append(len(batch)) or 1 / 0)
    may_write = threading.Event()
    monkeypatch.setattr(threading.main_thread(), "join", may_write.wait)
    for promotion in range(10):
        own.add(Batch({Key(promotion, now.date(), 1): now}))
    [writer] = [thread for thread in threading.enumerate() if thread.name == "results"]
    may_write.set()
    writer.join()
    assert sizes == [3]
    assert "could not be counted" in caplog.text


def test_a_command_writes_what_waits_before_it_lets_go_of_the_database(
    shopper, offer, settings, monkeypatch
):
    settings.DATABASE_URL, stored = "the tests' own", []
    monkeypatch.setattr(database, "disconnect", lambda: stored.append(Encounter.objects.count()))
    with database.running_database(home=None):
        shopper.get("/")
    assert stored == [1]


def test_a_slow_database_keeps_one_writer_waiting_and_no_more(monkeypatch):
    own, scheduled, began, may_end = Buffer(), [], threading.Event(), threading.Event()
    monkeypatch.setattr(Batch, "write", lambda batch: began.set() or may_end.wait())
    monkeypatch.setattr(own, "schedule_flush", lambda: scheduled.append(True))
    now, writers = timezone.now(), [threading.Thread(target=own.flush) for _ in range(3)]
    for writer in writers:
        own.add(Batch({Key(1, now.date(), 1): now}))
        writer.start()
        began.wait()
    may_end.set()
    for writer in writers:
        writer.join()
    assert len(scheduled) == 2


def test_the_sweep_rolls_old_events_up_and_changes_no_figure(offer):
    now, today = timezone.now(), timezone.localdate()
    later = now + timedelta(seconds=1)
    keys = [Key(offer.pk, today - timedelta(days=age), -n) for age in range(4) for n in (1, 2)]
    Batch(dict.fromkeys(keys, now), dict.fromkeys(keys[::2], later)).write()
    DayCount.objects.create(
        promotion=offer, day=today - timedelta(days=2000), shown=1, added=0, added_after_shown=0
    )
    before = by_day(chosen_period(None, None), offer)
    sweep_results()
    sweep_results()
    assert by_day(chosen_period(None, None), offer) == before
    assert counted(offer) == (8, 4, 4)
    assert (Encounter.objects.count(), DayCount.objects.count()) == (4, 2)


def test_a_full_table_is_rolled_up_at_once_and_later_events_add_to_it(offer, monkeypatch):
    monkeypatch.setattr(counts, "MAX_ENCOUNTERS", 0)
    now = timezone.now()
    for guest in (-1, -2):
        Batch({Key(offer.pk, now.date(), guest): now}).write()
        sweep_results()
    assert not Encounter.objects.exists()
    assert counted(offer) == (2, 0, 0)

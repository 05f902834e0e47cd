import csv
import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from config.celery import BULK_QUEUE, DEFAULT_QUEUE, FILES_QUEUE, app
from config.postgres.client import connect
from recommender import fitting, history, tasks
from recommender.history import load_purchases
from recommender.household.tracking import Tracker
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StockCorrection, StoredHouseholdFit, StoredShopFit
from recommender.outlook import expected_packs
from shop.accounts.evidence import record_evidence
from shop.accounts.models import Household
from shop.catalogue.services import correct_types
from shop.catalogue.snapshot import current_catalogue
from shop.orders.amending import Amendment, amend_order, preview_amendment
from shop.orders.lifecycle import cancel_order
from shop.orders.models import OrderLine
from shop.uploads.tasks import run_upload
from tests import factories

WEEK = timedelta(weeks=1)


@pytest.fixture
def cook(grocery):
    return grocery.cook.household


def today():
    return timezone.localdate()


def stale(day=None):
    return set(fitting.stale_households(day or today()))


def refitted(household):
    fitting.refit_household(household.pk, today())
    return read_household_fit(StoredHouseholdFit.objects.get(pk=household.pk))


def chance(fit, product):
    return fit.probabilities[fit.product_ids == product.pk].item()


def exported(*arguments):
    call_command("export_forecasts", *arguments, stdout=(out := io.StringIO()))
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_a_fit_goes_stale_with_new_evidence_a_new_week_or_a_new_shop_fit(grocery, cook):
    everyone = {cook, grocery.cat_owner.household}
    assert stale() == set()
    assert stale(today() + WEEK) == everyone
    assert not fitting.shop_is_stale(today())
    assert fitting.shop_is_stale(today() + WEEK)
    factories.order(cook, {grocery["Bananas"]: 1})
    assert stale() == {cook}
    fitting.refit_shop(today())
    assert stale() == everyone


def test_correcting_a_type_makes_the_shop_stale(grocery):
    correct_types([grocery["Bananas"]], "Plantains", timezone.now())
    assert fitting.shop_is_stale(today())


def test_a_refit_resumes_from_stored_particles_and_is_safe_to_run_twice(grocery, cook, monkeypatch):
    weeks, observe = [], Tracker.observe
    monkeypatch.setattr(Tracker, "observe", lambda *args: weeks.append(args[1]) or observe(*args))
    factories.order(cook, {grocery["Plain yogurt"]: 1})
    first, second = refitted(cook), refitted(cook)
    assert weeks == [7, 8]
    assert first is second
    assert first.has_bought(grocery["Plain yogurt"].pk)


def test_an_order_is_incoming_and_is_unlearned_when_amended_or_cancelled(grocery, cook):
    before, now = refitted(cook), timezone.now()
    plain, litter = grocery["Plain yogurt"], grocery["Scented cat litter"]
    order = factories.order(cook, {plain: 2, litter: 1})
    assert refitted(cook).pantry.incoming.sum() == 3

    without = Amendment({litter.pk: 0})
    total = preview_amendment(order, without, now).quote.total
    order = amend_order(order, without, now, version=order.version, total=total)
    assert not refitted(cook).has_bought(litter.pk)

    cancel_order(order, now)
    after = refitted(cook)
    assert after.product_ids.tolist() == before.product_ids.tolist()
    assert after.probabilities == pytest.approx(before.probabilities)


def test_a_household_whose_only_order_is_cancelled_is_a_stranger_again(grocery, household):
    cancel_order(factories.order(household, {grocery["Bananas"]: 1}), timezone.now())
    assert refitted(household) is None
    assert stale() == set()


def test_still_have_some_lowers_the_whole_type(grocery, cook):
    before = chance(refitted(cook), grocery["Whole milk"])
    StockCorrection.objects.create(household=cook, product=grocery["Whole milk"], day=today())
    record_evidence([cook.pk])
    assert chance(refitted(cook), grocery["Whole milk"]) < before / 2


def test_history_reads_pack_sizes_and_promotions(household):
    small = factories.product("Rice", 100, aisle="Rice", size="500 g")
    big = factories.product("Rice", 300, aisle="Rice", size="1.5 kg")
    factories.promotion(products=[big], percent=20)
    factories.order(household, {small: 1, big: 1})
    fitting.refit_shop(today())
    lines = load_purchases(current_catalogue())
    assert lines.sizes.tolist() == [0.5, 1.5]
    assert lines.discounted.tolist() == [False, True]
    assert all(lines.arrivals > lines.days)


def test_history_keeps_the_sequence_in_which_lines_were_added(household):
    rice, beans, oil = map(factories.product, ["Rice", "Beans", "Oil"])
    factories.order(household, {oil: 1, rice: 1, beans: 1})
    assert load_purchases(current_catalogue()).product_ids.tolist() == [oil.pk, rice.pk, beans.pk]


def test_an_unreadable_fit_is_dropped_and_unreadable_particles_are_replayed(grocery, cook):
    StoredHouseholdFit.objects.update(arrays=b"rubbish", particles=b"rubbish")
    assert read_household_fit(StoredHouseholdFit.objects.get(pk=cook.pk)) is None
    assert stale() == {cook}
    record_evidence([grocery.cat_owner.household.pk])
    assert refitted(grocery.cat_owner.household).has_bought(grocery["Cat food"].pk)


def test_the_sweep_mends_an_unreadable_shop_fit_and_every_household(grocery, monkeypatch):
    monkeypatch.setattr(tasks.refit_households, "delay", tasks.refit_households)
    fitting.refit_shop(today())
    StoredShopFit.objects.update(population=b"rubbish")
    assert current_knowledge().population_demand.std() == pytest.approx(0)
    tasks.catch_up()
    assert current_knowledge().population_demand.std() > 0
    assert stale() == set()


def test_neither_an_order_nor_an_upload_queues_behind_the_nightly_refit():
    sent = tasks.catch_up, tasks.refit_households, tasks.refit_household, run_upload
    queues = [app.amqp.router.route({}, task.name)["queue"].name for task in sent]
    assert queues == [BULK_QUEUE, BULK_QUEUE, DEFAULT_QUEUE, FILES_QUEUE]


def test_the_shop_is_fitted_again_when_its_evidence_has_shrunk(grocery, cook):
    record_evidence([cook.pk])
    fitting.refit_shop(today())
    before = StoredShopFit.objects.get().version
    Household.objects.filter(pk=cook.pk).update(revision=0)
    fitting.refit_shop(today())
    assert StoredShopFit.objects.get().version > before


def test_a_shop_fit_of_many_pieces_is_read_back_whole(grocery, monkeypatch):
    expected = current_knowledge().population_demand
    monkeypatch.setattr("recommender.knowledge.PIECE_BYTES", 100)
    fitting.refit_shop(today())
    assert current_knowledge().population_demand == pytest.approx(expected)
    assert StoredShopFit.objects.exists()


def test_two_workers_never_fit_the_shop_at_once(grocery, monkeypatch):
    monkeypatch.setattr(tasks.refit_households, "delay", tasks.refit_households)
    StoredShopFit.objects.all().delete()
    with connect() as other_worker:
        other_worker.execute("SELECT pg_advisory_lock(hashtext('catch_up'))")
        tasks.catch_up()
        assert not StoredShopFit.objects.exists()
        other_worker.execute("SELECT pg_advisory_unlock_all()")
        tasks.catch_up()
        assert StoredShopFit.objects.exists()
        assert other_worker.execute("SELECT pg_try_advisory_lock(hashtext('catch_up'))").fetchone()[
            0
        ]


def test_a_page_does_not_load_the_particles(cook):
    assert "particles" in StoredHouseholdFit.objects.get(pk=cook.pk).get_deferred_fields()


def test_the_grocers_outlook_adds_up_the_households(grocery):
    knowledge = current_knowledge()
    packs, rows = expected_packs(knowledge), knowledge.catalogue.rows
    assert 0.6 < packs[rows[grocery["Whole milk"].pk]] < 1.3
    assert 0 < packs[rows[grocery["Cherry yogurt"].pk]] < 0.1
    assert 5 < packs.sum() < 8  # they buy seven a week between them


def test_forecasts_are_exported_likeliest_first_after_a_refit_on_an_old_day(grocery, cook):
    Household.objects.filter(pk=cook.pk).update(reference="=1+1")
    call_command("refit", on=today() - 3 * WEEK, verbosity=0)
    rows = exported("--top", "30")
    own = [row for row in rows if row["household"] == "'=1+1"]
    chances = [float(row["probability"]) for row in own]
    assert list(rows[0]) == ["household", "sku", "probability", "quantity"]
    assert (len(rows), len(own)) == (60, 30)
    assert chances == sorted(chances, reverse=True)
    assert grocery["Spaghetti"].sku in {row["sku"] for row in own[:4]}


@pytest.mark.parametrize(("top", "message"), [("0", "1 or more"), ("5", "larder refit")])
def test_an_export_needs_a_length_and_a_fit(db, top, message):
    with pytest.raises(CommandError, match=message):
        exported("--top", top)


def test_a_long_history_is_sampled_by_household_and_the_others_are_still_fitted(
    grocery, monkeypatch
):
    everyone = load_purchases(current_catalogue())
    monkeypatch.setattr(history, "MAX_LINES", OrderLine.objects.count() - 1)
    fitting.refit_shop(today())
    population = current_knowledge().shop.population
    sampled = everyone.household_ids % 2 == 0
    assert 0 < population.sales.total_lines == sampled.sum() < len(everyone)
    assert population.has_read(everyone).tolist() == sampled.tolist()

    left_out = everyone[everyone.household_ids == everyone.household_ids[~sampled][0]]
    fit = refitted(Household.objects.get(pk=left_out.household_ids[0]))
    assert fit.product_ids[0] in left_out.product_ids

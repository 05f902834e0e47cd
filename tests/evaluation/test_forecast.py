import io
import json
from datetime import date

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluation.forecast.measures import calibration_error, log_loss, ndcg, recall
from evaluation.forecast.rivals import Neighbours, Recency
from evaluation.holdout import Holdout, last_week_with_orders
from evaluation.report import Report
from shop.catalogue.listing import Listing
from tests.recommender.household.orders import COFFEE, MILK, MONDAY, RICE, joined, weekly

PRODUCTS = np.arange(60)


def evaluated(*arguments):
    call_command("evaluate", "forecast", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_the_measures_on_examples_worked_by_hand():
    ranked, bought = np.array([5, 6, 7]), np.array([6, 9])
    assert recall(ranked, bought) == 0.5
    assert ndcg(ranked, bought) == pytest.approx(0.6309 / 1.6309, abs=1e-4)
    chances, outcomes = np.array([0.25, 0.25, 1]), np.array([True, False, True])
    assert log_loss(chances, outcomes) == pytest.approx(-np.log(0.25 * 0.75) / 3)
    assert calibration_error(chances, outcomes) == pytest.approx(0.5 / 3)


def test_a_holdout_hides_each_households_first_order_from_the_cutoff_on():
    lines = joined(weekly([{MILK: 1}, {COFFEE: 1}, {RICE: 1}], 1), weekly([{RICE: 1}], 2))
    listings = [Listing(pk, "Product") for pk in PRODUCTS]
    [case] = Holdout(listings, lines, date.fromordinal(MONDAY - 14)).cases
    assert (case.past.product_ids.tolist(), case.hidden_rows.tolist()) == ([MILK], [COFFEE])
    assert last_week_with_orders(lines) == date.fromordinal(MONDAY - 7)


def test_recency_counts_older_orders_less_and_neighbours_add_what_like_households_buy():
    baskets = [[{MILK: 1}, {COFFEE: 1}], [{COFFEE: 1, RICE: 1}], [{55: 1}]]
    recency = Recency(joined(*map(weekly, baskets, (1, 2, 3))), PRODUCTS, memory=0.5)
    assert recency.forecast(1)[[MILK, COFFEE]] == pytest.approx([0.5 / 2.5, 1 / 2.5], abs=1e-3)
    mixed = Neighbours(recency, count=1, own_share=0.5).forecast(1)
    assert mixed[[RICE, 55]] == pytest.approx([0.25, 0], abs=1e-3)


def test_the_interval_is_paired_and_against_the_best_rival():
    base = np.random.default_rng(0).random(50)
    scores = {"larder": {"m": 1.1 * base}, "good": {"m": base}, "bad": {"m": base / 2}}
    comparison = Report(scores, ["good", "bad"], ["m"]).compare("m")
    assert comparison.rival == "good"
    assert (comparison.low, comparison.high) == pytest.approx((1.1, 1.1))
    assert Report(scores, ["good", "bad"], ["m"], lower_is_better=["m"]).compare("m").rival == "bad"


def test_the_command_prints_every_method_and_changes_nothing(grocery):
    with CaptureQueriesContext(connection) as queries:
        result = json.loads(evaluated("--json"))
    assert {query["sql"].split()[0] for query in queries} <= {"SELECT", "DECLARE"}
    assert set(result) == {
        *("larder", "larder_without_filter", "paper"),
        *("personal_top", "recency", "neighbours"),
    }
    assert {each["recall_at_10"] for each in result.values()} == {1}
    assert "95% interval" in evaluated()
    with pytest.raises(CommandError, match="No household has orders both before 2001-01-01"):
        evaluated("--cutoff", "2001-01-01")


def test_a_shop_with_no_orders_gets_a_clear_error(db):
    with pytest.raises(CommandError, match="no orders yet"):
        evaluated()

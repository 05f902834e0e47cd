import io
import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from django.core.management import call_command

from evaluation import offers
from evaluation.holdout import Holdout, TooLittleHistoryError
from shop.catalogue.listing import Listing
from tests.recommender.household.orders import MONDAY, joined, weekly

LISTINGS = [Listing(pk, "Product", type_id=pk + 1) for pk in range(60)]
CUTOFF = date.fromordinal(MONDAY - 7)


def holdout(last_order):
    """Eight households buy the same four products of their own each week, until the last."""
    usual = [dict.fromkeys(range(4 * pk, 4 * pk + 4), 1) for pk in range(8)]
    orders = (weekly([*7 * [own], last_order(own)], pk) for pk, own in enumerate(usual, 1))
    lines = joined(*orders)
    return Holdout(LISTINGS, replace(lines, type_ids=lines.product_ids + 1), CUTOFF)


def test_the_cart_alone_reveals_the_rest_of_a_usual_order():
    means = offers.evaluate(holdout(lambda usual: usual)).means()
    for method in ("larder", "larder_stranger", "paper", "household_only"):
        assert means[method] == {"hit_at_5": 1, "new_share": pytest.approx(0.6), "new_hits": 0}
    assert means["bestsellers"]["hit_at_5"] < 1


def test_nothing_of_the_hidden_order_is_promoted_or_learned():
    means = offers.evaluate(holdout(lambda usual: dict.fromkeys(range(50, 56), 1))).means()
    assert {each["hit_at_5"] for each in means.values()} == {0}


def test_promotions_are_drawn_in_proportion_to_sales():
    contest, rng = offers.Contest(holdout(lambda usual: usual)), np.random.default_rng(0)
    contest.sales[0] = contest.sales[1:].sum()
    assert np.mean([contest.promote(rng, 1) == 0 for _ in range(2000)]) == pytest.approx(
        0.5, abs=0.04
    )


def test_orders_of_under_four_products_cannot_be_scored():
    with pytest.raises(TooLittleHistoryError, match="4 products"):
        offers.evaluate(holdout(lambda usual: {1: 1}))


def test_the_command_prints_every_method_as_json(grocery):
    call_command("evaluate", "offers", "--json", stdout=(out := io.StringIO()))
    means = json.loads(out.getvalue())
    assert {"larder", *offers.RIVALS} <= means.keys()
    assert means["larder"]["hit_at_5"] == 1

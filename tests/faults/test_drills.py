"""The short form of `python -m benchmarks.faults`, on one real shop."""

import sys
from pathlib import Path

import pytest

from benchmarks.faults import drills
from benchmarks.faults.audit import Audit
from benchmarks.faults.crowd import Diary, Filling, Shopper
from benchmarks.faults.damage import BASELINE, POPULATION
from benchmarks.faults.oversized import oversized, send
from benchmarks.faults.shop import DrilledShop
from tests.services import temporary_larder


@pytest.fixture(scope="module")
def audit():
    with temporary_larder() as larder:
        larder.program = (sys.executable, Path(__file__).with_name("hasty_larder.py"))
        larder.environment["LARDER_WEB_PROCESSES"] = "1"
        yield Audit(DrilledShop(larder, drills.HOUSEHOLDS))


@pytest.mark.parametrize("fault", [drills.kill_web, drills.kill_database])
def test_shoppers_try_again_after_a_kill_and_the_books_add_up(audit, fault):
    assert drills.drill(audit, fault, 1).problems == []


def test_the_shop_sells_while_its_workers_are_killed_and_catches_up(audit):
    assert drills.drill(audit, drills.kill_workers, 1).problems == []


def test_damaged_models_of_households_fail_no_page_and_are_fitted_again(audit):
    assert drills.drill(audit, drills.damage_households).problems == []


def test_damaged_models_of_the_shop_fail_no_page_and_are_fitted_again(audit):
    damage = (POPULATION, BASELINE), "array of NaN"
    assert drills.drill(audit, drills.damage_shop, *damage).problems == []


def test_whatever_is_oversized_is_refused(audit):
    for name, requests in oversized(audit.shop).items():
        for request in requests:
            status, text = send(audit.shop, request)
            assert request.is_met_by(status, text), (name, request.path[:40], status, text[:200])


def test_the_audit_finds_books_that_are_wrong(audit):
    """It comes last, as it leaves them so."""
    shop, diary = audit.shop, Diary([Filling({}, order=10**9)])
    shopper = Shopper(shop, shop.seats[0], Diary())
    open_with_offer = """SELECT FROM orders_discount JOIN orders_order o ON o.id = order_id
        WHERE status = 'confirmed'"""
    while not (shopper.shop_once(by_page=False) and shop.query(open_with_offer)):
        pass
    audit.await_catching_up()
    for change in (
        "catalogue_product SET reserved = reserved - 1 WHERE reserved > 0",
        "delivery_slot SET booked = 0",
        "promotions_promotion SET times_used = 0",
        "promotions_usage SET orders = 0",
        "orders_order SET number = 'X' || number",
    ):
        shop.query(f"UPDATE {change} RETURNING 1")
    found = " ".join(audit.problems(diary))
    for words in ("was told", "Nobody", "Reserved", "Places", "Uses", "Households'", "is gone"):
        assert words in found

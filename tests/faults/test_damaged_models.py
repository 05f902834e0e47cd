import random
from contextlib import suppress

import pytest
from django.db import connection
from django.utils import timezone

from benchmarks.faults.damage import DAMAGES, OF_HOUSEHOLDS, OF_THE_SHOP
from recommender import fitting, tasks
from recommender.arrays import UnreadableArraysError, unpack
from recommender.knowledge import current_knowledge
from recommender.models import StoredHouseholdFit
from recommender.outlook import expected_packs
from shop.accounts.evidence import record_evidence

# No other array says how long these should be, and any length is harmless.
OF_ANY_LENGTH = {"population.household_ids", "population.sales.best_sellers", "fingerprint"}
# Where nothing was paid, the price is not known.
MAY_BE_NAN = {"population.sales.usual_prices"}


def stored(column):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {column.name} FROM {column.table}")
        return cursor.fetchone()[0]


def is_read(column, data):
    with suppress(UnreadableArraysError):
        column.holds.from_arrays(unpack(data))
        return True
    return False


def stale():
    return set(fitting.stale_households(timezone.localdate()))


def test_damage_to_any_array_of_any_model_is_noticed(grocery):
    unnoticed = set()
    for column in (*OF_THE_SHOP, *OF_HOUSEHOLDS):
        data = stored(column)
        assert is_read(column, data)
        unnoticed |= {
            (name, how)
            for name, array in unpack(data).items()
            for how in ("array missing", "array too short", "array of NaN")
            if array.size and is_read(column, DAMAGES[how](data, name))
        }
    harmless = {(name, "array too short") for name in OF_ANY_LENGTH}
    harmless |= {(name, "array of NaN") for name in MAY_BE_NAN}
    assert {each for each in unnoticed - harmless if not each[0].endswith(".starts")} == set()


def test_a_wrong_byte_anywhere_is_noticed_or_changes_nothing(grocery):
    column, chance = OF_HOUSEHOLDS[-1], random.Random(0)
    data = stored(column)
    whole = {name: array.tolist() for name, array in unpack(data).items()}
    for at in range(len(data)):
        damaged = data[:at] + bytes([data[at] ^ chance.randrange(1, 256)]) + data[at + 1 :]
        if is_read(column, damaged):
            assert {name: array.tolist() for name, array in unpack(damaged).items()} == whole


@pytest.mark.parametrize("damaged", [b"odd", b"\xff" * 8, b"\x01\0\0\0\xff\xff\xff\xff"])
def test_damaged_weekly_demand_is_left_out_and_fitted_again(grocery, damaged):
    whole, cook = expected_packs(current_knowledge()), grocery.cook.household
    StoredHouseholdFit.objects.filter(pk=cook.pk).update(weekly_packs=damaged)
    assert 0 < expected_packs(current_knowledge()).sum() < whole.sum()
    assert stale() == {cook}
    tasks.refit_household(cook.pk)
    assert expected_packs(current_knowledge()) == pytest.approx(whole, rel=0.2)


def test_a_household_that_cannot_be_fitted_does_not_hold_up_its_batch(grocery, monkeypatch):
    first, second = grocery.cook.household, grocery.cat_owner.household
    record_evidence([first.pk, second.pk])
    fit_household = fitting.fit_household

    def fail_for_the_first(*arguments, seed, **options):
        if seed == first.pk:
            raise FloatingPointError
        return fit_household(*arguments, seed=seed, **options)

    monkeypatch.setattr(fitting, "fit_household", fail_for_the_first)
    with pytest.raises(FloatingPointError):
        tasks.refit_households([first.pk, second.pk])
    assert stale() == {first}

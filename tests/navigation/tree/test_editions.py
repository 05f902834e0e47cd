import numpy as np
import pytest

from navigation.tree import Baseline, Edition, Facets
from recommender.arrays import pack, unpack
from shop.catalogue.listing import Listing

SIZE, TYPES = 5000, 200


@pytest.fixture(scope="module")
def household():
    rng, ids = np.random.default_rng(0), np.arange(1, SIZE + 1)
    types = ids % TYPES
    listings = [Listing(pk, "", category=(f"A{pk % 10}", f"S{pk % TYPES}")) for pk in ids.tolist()]
    baseline = Baseline(ids, types, rng.dirichlet(np.ones(SIZE)))
    demand = baseline.shares * rng.lognormal(size=TYPES)[types]
    demand[rng.choice(SIZE, 150)] += rng.uniform(0.001, 0.05, 150)
    return Facets().overlay(dict(enumerate(listings))), baseline, demand


def test_an_edition_keeps_the_demand_in_a_few_kilobytes(household):
    _, baseline, demand = household
    stored = pack(Edition.build(*household).to_arrays())
    assert len(stored) < 10_000
    kept = Edition.from_arrays(unpack(stored)).taste.demand(baseline)
    assert kept == pytest.approx(demand, rel=1e-3)


def test_equal_inputs_give_an_equal_edition(household):
    assert pack(Edition.build(*household).to_arrays()) == pack(
        Edition.build(*household).to_arrays()
    )


def test_a_later_catalogue_moves_no_old_product_and_starts_a_new_one_last():
    baseline = Baseline(np.array([1, 2]), np.array([7, 8]), np.array([0.75, 0.25]))
    later = baseline.over(np.array([1, 2, 5]), np.array([9, 9, 7]))
    assert (later.type_ids.tolist(), later.shares.tolist()) == ([7, 8, 7], [0.75, 0.25, 0.25])

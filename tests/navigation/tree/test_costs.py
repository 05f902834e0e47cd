import numpy as np
import pytest

from navigation.tree import CostModel


def test_an_option_costs_its_reading_and_a_click_for_each_page():
    positions = np.array([0, 23, 24, 48])
    assert CostModel().of_options(positions).tolist() == [1 + 3, 24 + 3, 25 + 2 * 3, 49 + 3 * 3]


def test_capacity_is_0_465_bits_by_default():
    assert CostModel().capacity == pytest.approx(0.465, abs=5e-4)


@pytest.mark.parametrize(("read", "follow"), [(1, 0), (1, 1), (2, 3), (0.5, 7)])
def test_capacity_makes_the_kraft_sum_one(read, follow):
    option_costs = np.arange(1, 2000) * read + follow
    assert np.sum(2 ** (-CostModel(read, follow).capacity * option_costs)) == pytest.approx(1)


def test_the_bound_is_entropy_over_capacity():
    # Shares of 1/2, 1/4 and 1/4 hold 1.5 bits. With free clicks a unit of cost carries one bit.
    assert CostModel(follow=0).bound(np.array([2.0, 1, 1])) == pytest.approx(1.5)


@pytest.mark.parametrize("bad", [{"read": 0}, {"follow": -1}, {"page_size": 0}])
def test_senseless_costs_are_refused(bad):
    with pytest.raises(ValueError, match="Costs need"):
        CostModel(**bad)

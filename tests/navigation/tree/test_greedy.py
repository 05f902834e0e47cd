import numpy as np
import pytest

from navigation.tree import CostModel
from navigation.tree.greedy import Pricing
from navigation.tree.settings import TreeSettings

SHAPES = {
    "single": np.ones(1),
    "even": np.ones(300),
    "triangle": np.arange(1.0, 300),
    "long tail": 1 / np.arange(1.0, 3000),
}


@pytest.mark.parametrize("costs", [CostModel(), CostModel(0.5, 0, 10_000)])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_page_beats_the_listing_only_if_it_is_cheaper(shape, costs):
    shares = SHAPES[shape] / SHAPES[shape].sum()
    listing = np.sort(shares)[::-1] @ costs.of_options(np.arange(len(shares)))
    pricing = Pricing(shares, np.zeros(0, np.int64), TreeSettings(costs=costs))
    assert pricing.beats_listing(listing / 10)
    assert pricing.beats_listing(listing - 1e-6)
    assert not pricing.beats_listing(listing + 1e-6)

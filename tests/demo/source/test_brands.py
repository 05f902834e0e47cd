import re

import pytest

from demo.source.brands import MAKER_LIMIT, STORE_BRAND, brand_name
from demo.source.table import read_types

NAMES = [brand_name(maker) for maker in range(MAKER_LIMIT)]


def words(texts):
    return set(re.findall(r"[a-z]+", " ".join(texts).lower()))


def test_no_two_makers_share_a_brand():
    assert len({*NAMES, STORE_BRAND}) == MAKER_LIMIT + 1


def test_a_makers_brand_never_changes():
    assert brand_name(0) == "Alderbrook Hollow"
    assert brand_name(43) == "Aspenglen Bay"


def test_brands_share_no_word_with_the_goods():
    types = read_types()
    assert not words([*NAMES, STORE_BRAND]) & words([*types.noun, *types.category])


def test_a_maker_whose_brand_would_repeat_is_refused():
    with pytest.raises(ValueError, match="numbered from 0"):
        brand_name(MAKER_LIMIT)

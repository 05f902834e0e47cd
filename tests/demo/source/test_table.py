import pandas as pd
import pytest

from demo.source.table import FOLDER, Form, read_types

TYPES = read_types()
CATEGORIES = pd.read_csv(FOLDER / "categories.csv")
# The last code point of each run of pictographs that Unicode 13 has in their newest block.
UNICODE_13_RUNS = {0x1FA70: 0x1FA7A, 0x1FA80: 0x1FA86, 0x1FA90: 0x1FAA8, 0x1FAD0: 0x1FAD6}


def test_five_hundred_till_types_appear_once_each():
    assert len(TYPES) == len(TYPES.groupby(["product_category", "product_type"])) == 500


def test_only_loose_goods_have_a_price_per_pound():
    assert set(TYPES.form) == set(Form)
    assert ((TYPES.pound_price > 0) == (TYPES.form == Form.LOOSE)).all()


def test_a_name_belongs_to_one_category():
    assert TYPES.groupby("noun").category.nunique().max() == 1
    assert TYPES.groupby("leaf").category.nunique().max() == 1


def test_every_category_is_a_leaf_with_goods_or_a_short_list_of_others():
    children = CATEGORIES.category.str.rpartition(" > ")[0].value_counts()
    assert CATEGORIES.category.is_unique
    assert set(CATEGORIES.category) - set(children.index) == set(TYPES.category)
    assert 14 <= children[""] <= 16
    assert children.max() <= 20


def test_every_emoji_is_one_pictograph_of_unicode_13():
    for emoji in CATEGORIES.emoji:
        [point] = map(ord, emoji.removesuffix("\N{VARIATION SELECTOR-16}"))
        in_a_run = any(first <= point <= last for first, last in UNICODE_13_RUNS.items())
        assert 0x2600 <= point < 0x1FA70 or in_a_run, emoji


@pytest.mark.parametrize(
    "words",
    ["milk", "eggs", "bread", "spaghetti", "pasta sauce", "coffee", "butter", "toilet paper",
     "chicken", "cheese", "rice", "ketchup", "soda", "diapers"],
)  # fmt: skip
def test_everyday_words_name_a_product_and_its_category(words):
    pattern = rf"(?i)\b{words}\b"
    assert (TYPES.noun.str.contains(pattern) & TYPES.leaf.str.contains(pattern)).any()

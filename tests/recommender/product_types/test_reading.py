from collections import Counter

import pytest

from recommender.product_types import head_of
from recommender.product_types.lexicon import lexicon_for
from recommender.product_types.tokens import key


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("Creamy Peanut Butter", "Peanut Butter"),
        ("Penne with Vodka Sauce", "Penne"),
        ("Chunk Tuna in Water", "Tuna"),
        ("Chicken with Rice Soup", "Soup"),
        ("Yogurt, Strawberry", "Yogurt"),
        ("Ice Cream Vanilla", "Ice Cream"),
        ("Sweet Corn No Salt Added", "Corn"),
        ("Blueberry Bar", "Bar"),
        ("Small Trivet, 2 ct", "Trivet"),
        ("12 oz", ""),
    ],
)
def test_the_head_is_what_the_product_is(name, head):
    assert head_of(name) == head


def test_the_brand_and_sizes_are_no_head():
    assert head_of("Trivet Apple Hill, 16 oz", brand="apple hill") == "Trivet"


def test_a_name_that_is_only_its_brand_is_still_read():
    assert head_of("Cheerios", brand="Cheerios") == "Cheerios"


def test_romance_languages_put_the_head_first():
    assert head_of("Yaourt nature", language="french") == "Yaourt"


@pytest.mark.parametrize(
    "forms", ["Berry berries", "cookie Cookies", "tomato tomatoes", "peach peaches", "loaf loaves"]
)
def test_singular_and_plural_meet(forms):
    assert len(set(map(key, forms.split()))) == 1


def test_no_phrase_in_the_word_lists_means_two_things():
    entries = [entry for each in lexicon_for("english").endings.values() for entry in each]
    meanings = Counter(phrase for phrase, _ in {(phrase, kind) for phrase, kind, _ in entries})
    assert [phrase for phrase, count in meanings.items() if count > 1] == []

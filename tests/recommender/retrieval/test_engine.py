from dataclasses import replace

import numpy as np
import pytest

from recommender.product_types import mine_types
from recommender.retrieval.completion import complete
from recommender.retrieval.engine import Doubt, Engine, Taste
from recommender.retrieval.index import SearchIndex
from shop.catalogue.listing import Listing

# What is not meant comes first, since ties go to the lower id.
AISLES = {
    "Sweets": ["Milk Chocolate", "Swedish Fish", "Butter Toffee"],
    "Spreads": ["Peanut Butter"],
    "Canned goods": ["Sweet Peaches", "Chicken Soup", "Beef Broth", "Chicken Broth"],
    "Frozen": ["Garden Peas", "Macaroni & Cheese"],
    "Dairy": [
        *("Chocolate Milk", "Whole Milk", "2% Milk", "Almondmilk", "Salted Butter", "Plain Yogurt"),
        *("Crème Fraîche", "Half & Half", "Large Eggs"),
    ],
    "Drinks": ["Apple Juice", "7UP", "Cola 330 ml", "Cola 2 l"],
    "Produce": ["Green Apples", "Gala Apples", "Bananas", "Peaches", "Eggplant", "Blueberries"],
    "Counter": ["Salmon Fillet", "Chicken Breasts", "Rye Bread"],
    "Household": ["Bath Tissue", "Facial Tissues"],
}
SHELVED = [(name, aisle) for aisle, names in AISLES.items() for name in names]
LISTINGS = [Listing(pk, name, category=(aisle,)) for pk, (name, aisle) in enumerate(SHELVED)]
NAMES = [listing.name for listing in LISTINGS]
NOBODY = Taste(np.zeros(len(LISTINGS)))


@pytest.fixture(scope="module", params=["before types", "with types"])
def engine(request):
    types = mine_types(LISTINGS) if request.param == "with types" else [""] * len(LISTINGS)
    typed = (replace(each, type_name=name) for each, name in zip(LISTINGS, types, strict=True))
    return Engine(SearchIndex().overlay(dict(enumerate(typed))))


def firsts(engine, text, taste=NOBODY):
    found = engine.match_list(text, taste, 5)
    return [NAMES[hits.rows[0]] if hits.is_sure else None for _, hits in found]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("creme fraiche", "Crème Fraîche"),
        ("yoghurt", "Plain Yogurt"),
        ("bannanas", "Bananas"),
        ("2% milk", "2% Milk"),
        ("7up", "7UP"),
        ("7 up", "7UP"),
        ("half and half", "Half & Half"),
        ("mac and cheese", "Macaroni & Cheese"),
        ("butter", "Salted Butter"),
        ("chicken", "Chicken Breasts"),
        ("chicken for soup", "Chicken Breasts"),
        ("peaches", "Peaches"),
        ("fresh peaches", "Peaches"),
        ("2 tins of peaches", "Sweet Peaches"),
        ("frozen peas", "Garden Peas"),
        ("cola 2 litres", "Cola 2 l"),
        ("aubergine", "Eggplant"),
        ("loo roll", "Bath Tissue"),
        ("kleenex", "Facial Tissues"),
        ("fish", "Salmon Fillet"),
        ("almond milk", "Almondmilk"),
        ("blue berries", "Blueberries"),
        ("peanutbtuter", "Peanut Butter"),
        ("apples (not green)", "Gala Apples"),
        ("some ripe bananas please", "Bananas"),
        ("chicken or beef broth", "Chicken Broth"),
        ("mangoes or bananas", "Bananas"),
    ],
)
def test_an_entry_finds_what_people_mean_by_it(engine, text, name):
    assert firsts(engine, text) == [name]


def test_milk_is_plain_milk(engine):
    assert firsts(engine, "milk, eggs, bread") == ["Whole Milk", "Large Eggs", "Rye Bread"]


def test_two_things_joined_by_and_are_two_entries(engine):
    assert firsts(engine, "eggs and bread") == ["Large Eggs", "Rye Bread"]


def test_a_households_own_product_wins_only_within_the_kind(engine):
    usual = np.array([NAMES.index("Chocolate Milk"), NAMES.index("Peanut Butter")])
    taste = Taste(NOBODY.log_prior, usual)
    expected = ["Chocolate Milk", "Whole Milk", "Salted Butter"]
    assert firsts(engine, "milk, whole milk, butter", taste) == expected


@pytest.mark.parametrize(
    ("query", "doubt"),
    [("goat milk", Doubt.WORDS), ("peanuts", Doubt.KIND), ("yagurd", Doubt.SPELLING)],
)
def test_a_poor_match_is_found_but_doubted(engine, query, doubt):
    assert engine.search(query, NOBODY, 1).doubts == (doubt,)


def test_goods_that_the_shop_lacks_are_not_taken_for_a_slip(engine):
    assert engine.search("pears", NOBODY, 1).total == 0


def test_the_start_of_a_word_suggests_kinds_and_products(engine):
    found = complete(engine, "app", NOBODY, 2, 1)
    assert (found.phrases, NAMES[found.rows[0]]) == (["apples", "apple juice"], "Green Apples")
    assert NAMES[complete(engine, "gala ap", NOBODY, 2, 1).rows[0]] == "Gala Apples"


def test_what_is_off_sale_is_not_fresh():
    withdrawn = SearchIndex().overlay({0: Listing(1, "Apples", on_sale=False)})
    assert Engine(withdrawn).search("fresh", Taste(np.zeros(1)), 5).total == 0

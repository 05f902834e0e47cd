from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.retrieval.engine import Engine, Taste
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.scoring import purchase_prior
from recommender.retrieval.settings import DEFAULTS, PAPER
from shop.catalogue.listing import Listing

SHELF = [
    Listing(1, "Whole Milk", "MK-1", category=("Dairy", "Milk")),
    Listing(2, "Milk Chocolate Bar", "00123", brand="Nüsser", category=("Sweets",)),
    Listing(3, "Peanut Butter", category=("Spreads",)),
    Listing(4, "Pancake Batter", category=("Baking",)),
    Listing(5, "Fizzy Strawberries", category=("Sweets",)),
    Listing(6, "Capers"),
]


def index_of(listings, settings=DEFAULTS):
    return SearchIndex(settings).overlay(dict(enumerate(listings)))


def search(query, listings=SHELF, purchases=None, limit=10, settings=DEFAULTS):
    prior = purchase_prior(np.array(purchases or [0] * len(listings)))
    return Engine(index_of(listings, settings)).search(query, Taste(prior), limit)


def test_the_prior_credits_every_product_with_one_purchase():
    assert np.exp(purchase_prior(np.array([5, 2, 0]))) == pytest.approx([6 / 10, 3 / 10, 1 / 10])


def test_the_papers_scores_follow_equations_1_to_3():
    listings = [
        Listing(1, "Whole Milk", category=("Milk",)),
        Listing(2, "Milk Chocolate Bar", category=("Sweets",)),
        Listing(3, "Kefir", category=("Milk",)),
        Listing(4, "Rye Bread", category=("Bread",)),
        Listing(5, "Green Tea", category=("Tea",)),
    ]
    # Two names and one category name have "milk", so n' = 2 * 1 + 2. Names average two words.
    idf = log(1 + (5 - 4 + 0.5) / (4 + 0.5))
    whole_milk = idf * 2.2 * 3 / (3 + 1.2 * (0.25 + 0.75 * 2 / 2))  # f' = 2 * 1 + 1
    kefir = idf * 2.2 * 2 / (2 + 1.2 * (0.25 + 0.75 * 1 / 2))  # f' = 2 * 1 + 0
    chocolate = idf * 2.2 * 1 / (1 + 1.2 * (0.25 + 0.75 * 3 / 2))  # f' = 2 * 0 + 1

    hits = search("milk", listings, purchases=[3, 1, 1, 0, 0], settings=PAPER)

    assert hits.rows.tolist() == [0, 2, 1]
    assert hits.scores == pytest.approx(
        [log(4 / 10) + 2 * whole_milk, log(2 / 10) + 2 * kefir, log(2 / 10) + 2 * chocolate]
    )


def test_a_word_that_every_product_has_still_finds_them():
    assert search("milk", SHELF[:1], settings=PAPER).scores[0] > 0


@pytest.mark.parametrize(
    ("query", "rows"),
    [("STRAWBERRY 500g", [4]), ("nusser", [1]), ("dairy", [0]), (" mk-1 ", [0]), ("00123", [1])],
)
def test_a_product_is_found_by_name_brand_category_or_sku(query, rows):
    hits = search(query)
    assert (hits.rows.tolist(), hits.corrected) == (rows, None)


def test_an_exact_sku_comes_before_any_name():
    listings = [*SHELF, Listing(7, "Jug", sku="MILK")]
    assert search("milk", listings, [999, 0, 0, 0, 0, 0, 0]).rows.tolist() == [6, 0, 1]


def test_a_brand_that_is_also_in_the_name_counts_once():
    hits = search("acme", [Listing(1, "Acme Tea", brand="Acme"), Listing(2, "Tea", brand="Acme")])
    assert hits.scores[0] == hits.scores[1]


def test_the_prior_decides_between_equal_names_and_then_the_id():
    teas = [Listing(9, "Tea"), Listing(7, "Tea"), Listing(8, "Tea")]
    assert search("tea", teas, [1, 0, 0]).rows.tolist() == [0, 1, 2]
    hits = search("tea", teas, limit=2)
    assert (hits.rows.tolist(), hits.total) == ([1, 2], 3)


@pytest.mark.parametrize(
    ("query", "corrected", "first"),
    [
        ("mlik", "milk", 0),
        ("strawbarries", "strawberries", 4),
        ("choclat", "chocolate", 1),
        ("milk choclate", "milk chocolate", 1),
        ("xyzzy capres", "xyzzy capers", 5),
    ],
)
def test_misspelt_words_are_corrected_to_real_ones(query, corrected, first):
    hits = search(query)
    assert (hits.corrected, hits.rows[0]) == (corrected, first)


def test_a_correction_fits_the_other_words_before_it_follows_sales():
    batter_sells = [0, 0, 0, 50, 0, 0]
    assert search("btter", purchases=batter_sells).corrected == "batter"
    assert search("btter", purchases=[0, 0, 50, 0, 0, 0]).corrected == "butter"
    assert search("peanut btter", purchases=batter_sells).corrected == "peanut butter"


def test_one_edit_is_preferred_to_two():
    assert search("buttor", purchases=[0, 0, 0, 50, 0, 0]).corrected == "butter"


@pytest.mark.parametrize("query", ["xyzzy", "ba", "", "?!", "500 g", "diapers"])
def test_nonsense_finds_nothing(query):
    hits = search(query)
    assert (len(hits.rows), hits.total, hits.corrected) == (0, 0, None)


@pytest.mark.parametrize("query", ["whole", "whloe", "dairy", "diary", "MK-1"])
def test_a_product_taken_off_sale_is_gone_from_the_new_index_only(query):
    before = index_of(SHELF)
    after = before.overlay({0: replace(SHELF[0], on_sale=False)})
    assert Engine(after).search(query, Taste(np.zeros(6)), 5).total == 0
    assert Engine(before).search(query, Taste(np.zeros(6)), 5).total == 1


def test_an_empty_shop_finds_nothing():
    assert Engine(SearchIndex()).search("milk", Taste(np.zeros(0)), 5).total == 0
    assert search("milk", []).total == 0


def test_arguments_that_cannot_be_right_are_refused():
    with pytest.raises(ValueError, match="prior has 2 rows and the index 6"):
        search("milk", purchases=[1, 2])
    with pytest.raises(ValueError, match="Purchase counts"):
        purchase_prior(np.array([-1]))
    with pytest.raises(ValueError, match="limit"):
        search("milk", limit=-1)


def test_threads_can_share_an_index():
    engine, queries = Engine(index_of(SHELF)), ["strawberry", "peanut buter", "milks"] * 50

    def first(query):
        return engine.search(query, Taste(np.zeros(6)), 1).rows[0]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(first, queries)) == [4, 2, 0] * 50


WORDS = ["milk", "milks", "silk", "butter", "batter", "tea"]
phrases = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
listings = st.builds(
    Listing,
    id=st.just(0),
    name=phrases,
    sku=st.sampled_from(["", "a1", "tea"]),
    category=st.lists(phrases, max_size=2).map(tuple),
    on_sale=st.booleans(),
)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.dictionaries(st.integers(0, 5), listings), min_size=1, max_size=4))
def test_overlaying_edits_equals_building_afresh(edits):
    edited, catalogue = SearchIndex(), {}
    for edit in edits:
        edited, catalogue = edited.overlay(edit), catalogue | edit
    fresh = SearchIndex().overlay(catalogue)
    taste = Taste(purchase_prior(np.arange(len(fresh)) % 2))

    for query in [*WORDS, "a1", "bilk", "tea btter"]:
        np.testing.assert_equal(
            *(vars(Engine(index).search(query, taste, 3)) for index in (edited, fresh))
        )

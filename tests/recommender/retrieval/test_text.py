import pytest

from recommender.retrieval.text import TooLongError, query_words, stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Crème Fraîche", "creme fraiche"),
        ("Ben & Jerry's™ SMØR", "ben jerrys smor"),
        ("2 % Reduced-Fat", "2% reduced fat"),
        ("7UP", "7up"),
    ],
)
def test_words_lose_case_accents_and_punctuation(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    "query",
    [
        "milk 100g",
        "1,5 l milk",
        "1.5L  milk",
        "milk 6x330ml",
        "1 1/2 cups of milk",
        "½ lb. of milk",
        "half a gallon of milk",
        "12-pack milk",
        "8 fl oz milk",
    ],
)
def test_sizes_and_units_are_taken_out_of_a_query(query):
    assert query_words(query) == ["milk"]


@pytest.mark.parametrize("query", ["pound cake", "2% milk", "2 lemons", "7 grain bread", "v8"])
def test_what_only_looks_like_a_size_stays(query):
    assert query_words(query) == query.split()


def test_the_language_chooses_the_stemmer():
    assert stems(["tomaten"], "german") == ["tomat"]
    assert stems(["tomaten", "tomatoes"], "english") == ["tomaten", "tomato"]


@pytest.mark.parametrize(
    ("longest", "limit"), [("m" * 300, "300 characters"), ("milk " * 20, "20 words")]
)
def test_a_query_past_a_limit_is_refused(longest, limit):
    assert query_words(longest)
    with pytest.raises(TooLongError, match=limit):
        query_words(longest + "m")

import pytest

from recommender.retrieval.lists import Entry, split_list
from recommender.retrieval.text import TooLongError


@pytest.mark.parametrize(
    "text",
    [
        "Milk\r\n\r\nrye bread\n",
        "Milk, rye bread,",
        "Milk;rye bread",
        "• Milk • rye bread",
        "- Milk\n---\n  * rye bread",
        "1. Milk\n2.rye bread",
        "1) Milk, (2) rye bread",
        "- [ ] Milk\n- [x] rye bread",
        "☐ Milk\n✅ rye bread",
    ],
)
def test_a_list_is_split_however_it_is_laid_out(text):
    assert [entry.text for entry in split_list(text)] == ["Milk", "rye bread"]


@pytest.mark.parametrize(
    "text",
    [
        "1,5 l milk",
        "1.5 l milk",
        "apples (red, not green)",
        "2% milk",
        "2 % milk",
        "2 percent milk",
        "7up",
        "7 up",
        "500 g flour",
        "2 lbs beef",
        "2 1/2 cups flour",
        "12 eggs",
        "dozen eggs",
        "2 dozen eggs",
        "4 cheese pizza",
        "trail mix 2",
        "0 milk",
    ],
)
def test_a_number_that_may_not_be_packs_leaves_one_entry_of_one(text):
    assert split_list(text) == [Entry(text, text, 1)]


@pytest.mark.parametrize(
    ("text", "query", "count"),
    [
        ("2 milk", "milk", 2),
        ("2 cheese", "cheese", 2),
        ("3 lemons", "lemons", 3),
        ("milk x2", "milk", 2),
        ("Milk  (X 12)", "Milk", 12),
        ("milk 2x", "milk", 2),
        ("x2 milk", "milk", 2),
        ("2 x 500 g flour", "500 g flour", 2),
        ("eggs x2", "eggs", 2),
        ("eggs x12", "eggs", 1),
        ("4 eggs", "eggs", 1),
    ],
)
def test_a_plain_count_is_read_and_left_out_of_the_query(text, query, count):
    assert split_list(text) == [Entry(text, query, count)]


@pytest.mark.parametrize("text", ["", " \n", ",;,", "- [ ]\n???"])
def test_a_list_with_no_words_has_no_entries(text):
    assert split_list(text) == []


@pytest.mark.parametrize(
    ("longest", "limit"),
    [
        ("milk,".ljust(10_000), "10,000 characters"),
        ("milk," * 200, "200 entries"),
        ("milk " * 20, "20 words"),
    ],
    ids=["characters", "entries", "words"],
)
def test_a_list_past_a_limit_is_refused(longest, limit):
    assert split_list(longest)
    with pytest.raises(TooLongError, match=limit):
        split_list(longest + "m")

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.retrieval.lists import split_list
from recommender.retrieval.packs import Cover, Pack, cover
from recommender.retrieval.text import TooLongError
from shop.catalogue.sizes import parse_size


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
        "Dairy: Milk. rye bread",
        "☐ Milk\n✅ rye bread",
    ],
)
def test_a_list_is_split_however_it_is_laid_out(text):
    assert [entry.text for entry in split_list(text)] == ["Milk", "rye bread"]


@pytest.mark.parametrize(
    "text",
    [
        *("2% milk", "2 % milk", "2 percent milk", "7up", "7 up", "half and half", "1/2 & 1/2"),
        *("mac and cheese", "apples (red, not green)", "4 cheese pizza", "pound cake", "v8"),
        *("diapers size 4", "0 milk", "Dr. Pepper", "can opener", "egg rolls", "omega 3"),
        "cat liter",
    ],
)
def test_what_only_looks_like_an_amount_stays_in_the_query(text):
    [entry] = split_list(text)
    assert (entry.query, entry.amounts) == (text, ())


@pytest.mark.parametrize(
    ("text", "query", "count", "size"),
    [
        ("15 grams sesame seeds", "sesame seeds", 1, (15, "g")),
        ("egg noodles 2 packs", "egg noodles", 2, None),
        ("½ lb ham", "ham", 1, (227, "g")),
        ("1½ lbs. of beef", "beef", 1, (680, "g")),
        ("1 1/2 kg flour", "flour", 1, (1500, "g")),
        ("1,5 l milk", "milk", 1, (1500, "ml")),
        ("1,000g rice", "rice", 1, (1000, "g")),
        ("half a gallon of milk", "milk", 1, (1893, "ml")),
        ("2 half gallons of milk", "milk", 2, (1893, "ml")),
        ("milk, 2 litres", "milk", 1, (2000, "ml")),
        ("cola 6x330ml", "cola", 6, (330, "ml")),
        ("2 x 500 g flour", "flour", 2, (500, "g")),
        ("5 lb bag of potatoes", "potatoes", 1, (2268, "g")),
        ("tomatoes (2 cans)", "tomatoes", 2, None),
        ("a dozen eggs", "eggs", 1, (12, "piece")),
        ("12-pack beer", "beer", 1, (12, "piece")),
        ("two large bags of rice", "rice", 2, None),
        ("a couple of lemons", "lemons", 2, None),
        ("2-3 onions", "onions", 3, None),
        ("2 2% milk", "2% milk", 2, None),
        ("6 rolls", "rolls", 6, None),
        ("milk x2", "milk", 2, None),
        ("Milk  (X 12)", "Milk", 12, None),
        ("milk 2x", "milk", 2, None),
        ("milk - 2", "milk", 2, None),
        ("milk (2)", "milk", 2, None),
    ],
)
def test_the_amount_and_the_product_are_each_read_whole(text, query, count, size):
    [entry] = split_list(text)
    [amount] = entry.amounts
    read = amount.size and (round(amount.size.amount), amount.size.measure)
    assert (entry.text, entry.query, amount.count, read) == (text, query, count, size)


def test_entries_for_the_same_thing_merge():
    flour, milk = split_list("flour 500g\nmilk\nFlour 500 g\nMilk")
    assert [amount.total for amount in flour.amounts] == [parse_size("1 kg")]
    assert (flour.text, milk.amounts) == ("flour 500g + Flour 500 g", ())


def test_a_can_of_something_is_not_merged_with_the_thing():
    assert len(split_list("2 tomatoes, a can of tomatoes")) == 2


def test_an_emoji_is_read_by_its_name():
    assert [entry.query for entry in split_list("🍌\n🥑🥑")] == ["banana", "avocado"]


def test_a_row_of_emoji_stays_within_the_words_of_a_query():
    [entry] = split_list("".join(map(chr, range(0x1F345, 0x1F380))))
    assert entry.query.startswith("tomato aubergine grapes")
    assert split_list(entry.wording)[0].key == entry.key


@pytest.mark.parametrize(
    ("text", "pack", "quantity", "converted"),
    [
        ("flour 1.2 kg", Pack("Flour", "500 g"), 3, True),
        ("1 lb butter", Pack("Butter", "450 g"), 1, True),
        ("½ lb ham", Pack("Ham", grams=250), 227, True),
        ("ham", Pack("Ham", grams=250), 250, True),
        ("18 eggs", Pack("Eggs", "12 ct"), 2, True),
        ("2 eggs", Pack("Eggs", "12 ct"), 1, True),
        ("eggs x2", Pack("Eggs", "12 ct"), 2, True),
        ("12 cans of cola", Pack("Cola", "6 x 330 ml"), 2, True),
        ("2 cans of cola", Pack("Cola", "330 ml"), 2, True),
        ("6 lemons", Pack("Large Lemon"), 6, True),
        ("2 milk", Pack("Milk", "1 l"), 2, True),
        ("3 musketeers", Pack("3 Musketeers Bar"), 1, True),
        ("flour 1 kg, 2 bags of flour", Pack("Flour", "500 g"), 4, True),
        ("6 bagels", Pack("Plain Bagels"), 1, False),
        ("6 apples", Pack("Apples", "2 kg"), 1, False),
        ("500 g flour", Pack("Flour"), 1, False),
        ("2 l yogurt", Pack("Yogurt", "500 g"), 1, False),
        ("3 cloves garlic", Pack("Garlic", "1 ct"), 1, False),
    ],
)
def test_packs_cover_the_amount_or_say_that_they_may_not(text, pack, quantity, converted):
    [entry] = split_list(text)
    assert cover(entry, pack) == Cover(quantity, converted)


@given(st.lists(st.sampled_from([*"0129½/.,x-() \n", "kg", "pack", " of ", "can", "a ", "egg"])))
def test_any_muddle_of_numbers_gives_at_least_one_pack(pieces):
    for entry in split_list("".join(pieces[:15])):
        assert cover(entry, Pack("Eggs", "6 x 50 g")).quantity >= 1


@pytest.mark.parametrize("text", ["", " \n", ",;,", "- [ ]\n???"])
def test_a_list_with_no_words_has_no_entries(text):
    assert split_list(text) == []


@pytest.mark.parametrize(
    ("longest", "limit"),
    [
        ("milk,".ljust(10_000), "10,000 characters"),
        ("milk," * 200, "200 entries"),
        ("milk " * 20, "20 words"),
        ("m" * 300, "300 characters"),
    ],
    ids=["characters", "entries", "words", "letters"],
)
def test_a_list_past_a_limit_is_refused(longest, limit):
    assert split_list(longest)
    with pytest.raises(TooLongError, match=limit):
        split_list(longest + "m")

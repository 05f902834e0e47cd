from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.product_types import mine_types
from shop.catalogue.listing import Listing

MAKES = [f"{first}{last}" for first, last in product(["Ash", "Elm", "Oak"], "abcdefghij")]


def listings(aisles):
    return [
        Listing(0, name, category=tuple(filter(None, path.split(" > "))))
        for path, names in aisles.items()
        for name in names
    ]


def types(aisles, **options):
    found = listings(aisles)
    return dict(zip((each.name for each in found), mine_types(found, **options), strict=True))


def many(*names):
    return [f"{make} {name}" for make in MAKES for name in names]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Bag of Organic Bananas", "Bananas"),
        ("BANANA", "Bananas"),
        ("Salted Butter", "Butter"),
        ("Crunchy Peanut Butter", "Peanut butter"),
        ("Vanilla Almondmilk", "Almond milk"),
        ("Milk, Organic, Whole", "Whole milk"),
        ("Milk Chocolate", "Milk chocolate"),
        ("Greek Strained Yogurt with Cherry 5.3 oz", "Greek yogurt"),
        ("Sparkling Water Grapefruit", "Sparkling water"),
        ("Penne Rigate Pasta", "Penne"),
        ("Frozen Blueberries", "Frozen blueberries"),
        ("Free Range Eggs", "Eggs"),
        ("Shea Butter Body Wash", "Body wash"),
        ("Strawberry Banana", ""),
        ("Lemon Burst", ""),
    ],
)
def test_a_name_gives_a_type_without_any_category(name, label):
    assert types({"": [name]}) == {name: label}


def test_a_narrow_leaf_is_the_type():
    found = types({"Dairy > Shredded Cheese": ["Cheddar", "Pizza Blend", "Parmesan"]})
    assert set(found.values()) == {"Shredded cheese"}


def test_leaves_of_repeated_till_names_are_types_and_namesakes_stay_apart():
    found = types({"FOOD > SOUP > DRY": ["SP MX"] * 4, "PET > DOG > DRY": ["DG FD"] * 4})
    assert found == {"SP MX": "Dry (Soup)", "DG FD": "Dry (Dog)"}


def test_a_broad_leaf_is_mined_and_keeps_a_remainder():
    found = types({"Fruit": ["Gala Apple", "Apple Honeycrisp", "Limes", "Buddha's Hand"]})
    assert list(found.values()) == ["Apples", "Apples", "Limes", "Other fruit"]


def test_a_flavour_alone_is_what_its_aisle_sells():
    yogurts = [*many("Strawberry Yogurt", "Plain Yogurt", "Kefir"), "Strawberry", "Greek Peach"]
    found = types({"Yogurt": yogurts})
    assert (found["Strawberry"], found["Greek Peach"]) == ("Yogurt", "Greek yogurt")


def test_food_words_do_not_count_among_wares():
    found = types({"Hair care": [*many("Shampoo", "Conditioner", "Hairspray"), "Coconut Milk"]})
    assert found["Coconut Milk"] == "Other hair care"


def test_a_type_spans_categories_but_frozen_is_not_fresh():
    found = types(
        {
            "Loose": ["Garden Peas", "Leeks"],
            "Bagged": ["Shelled Peas", "Kale"],
            "Frozen produce": ["Petite Peas", "Corn"],
        }
    )
    assert found["Garden Peas"] == found["Shelled Peas"] == "Peas"
    assert found["Petite Peas"] == "Frozen peas"


def test_labels_follow_the_catalogues_spelling():
    found = types({"": ["Courgette", "Baby Courgettes", "Zucchini", "Greek Yoghurt"]})
    assert list(found.values()) == ["Courgettes"] * 3 + ["Greek yoghurt"]


def test_an_unknown_noun_is_learned_from_varied_use_but_a_slogan_is_not():
    trivets = ["Cork Trivet", "Iron Trivet", "Bamboo Trivets", "Slate Trivet"]
    found = types({"": trivets + many("Simply Wonderful")})
    assert {name: label for name, label in found.items() if label} == dict.fromkeys(
        trivets, "Trivets"
    )


def test_another_language_has_learned_nouns_and_its_categories():
    yogurts = ["Yaourt nature", "Yaourt grec", "Yaourt brassé", "Yaourt vanille"]
    found = types({"Crèmerie": yogurts, "Pains": ["Ficelle", "Boule"]}, language="french")
    assert list(found.values()) == ["Yaourt"] * 4 + ["Pains"] * 2


def test_a_few_edits_leave_the_other_products_alone():
    dairy = many("Whole Milk", "Greek Yogurt", "Butter", "Delight")
    before = types({"Dairy": dairy})
    after = types({"Dairy": [*dairy[3:], "Oat Milk", "Butter Cookies"], "Fruit": ["Limes"]})
    assert all(before[name] == after[name] for name in dairy[3:])


texts = st.text(max_size=12) | st.lists(
    st.sampled_from(["milk", "Bar", "with", ",", "&", "no", "Apples", "2%", "1 oz", "Other"]),
    max_size=5,
).map(" ".join)
paths = st.lists(st.sampled_from(["Milk", "Frozen", "?", "Other"]), max_size=2).map(tuple)


@given(st.lists(st.builds(Listing, st.just(0), texts, brand=texts, category=paths), max_size=12))
def test_any_catalogue_is_typed_alike_in_any_order(catalogue):
    labels = mine_types(catalogue)
    assert mine_types(catalogue[::-1]) == labels[::-1]
    for listing, label in zip(catalogue, labels, strict=True):
        assert label or not {"Milk", "Frozen"} & set(listing.category)

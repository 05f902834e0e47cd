import pytest

from navigation.tree.wording import claims, places


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("Organic Nonfat Greek Yogurt", {"Organic", "Fat free", "Greek"}),
        ("Gluten-Free Crackers", {"Gluten free"}),
        ("Sparkling Water, Lemon & Lime", {"Sparkling", "Lemon", "Lime"}),
        ("Non-Organic Rice", set()),
        ("Bar Made with Organic Oats", set()),
        ("Peanut Free Cookies", set()),
        ("Soup, No Garlic", set()),
        ("Peas, No Salt Added", {"No added salt"}),
        ("Unsweetened Non Dairy Creamer", {"Unsweetened", "Dairy free"}),
        ("Organic Free Range Eggs", {"Organic", "Free range"}),
        ("Organic Gluten Free Bread", {"Organic", "Gluten free"}),
        ("Peanut Butter Cookies", {"Peanut butter"}),
        ("Cherry Tomatoes", set()),
    ],
)
def test_a_name_has_the_facets_that_it_claims_and_does_not_deny(name, labels):
    assert {claim.label for claim in claims().of(name, "", "")} == labels


def test_words_of_the_brand_and_type_are_no_flavours():
    found = claims().of("Honey Farm Organic Apple Mango Juice", "Honey Farm", "Apple juice")
    assert {claim.label for claim in found} == {"Organic", "Mango"}


@pytest.mark.parametrize(
    ("name", "department"),
    [
        ("Peas", "Fruit & vegetables"),
        ("Frozen peas", "Frozen"),
        ("Canned corn", "Pantry"),
        ("Dry dog food", "Pets"),
        ("Peanut butter", "Breakfast"),
        ("Ice Cream/Milk/Sherbets", "Frozen"),
        ("Soap - Liquid & Bar", "Personal care"),
        ("Macaroni & cheese", "Meals & deli"),
        ("Fireworks", None),
    ],
)
def test_a_name_is_placed_by_its_head(name, department):
    place = places().of(name)
    assert (place and place.department.label) == department


@pytest.mark.parametrize(
    ("name", "noun"),
    [
        ("Greek yogurt", "Yogurt"),
        ("Peanut butter", "Peanut butter"),
        ("Frozen peas", "Frozen peas"),
    ],
)
def test_a_variety_shares_a_noun_only_with_its_own_kind(name, noun):
    assert places().noun(name) == noun

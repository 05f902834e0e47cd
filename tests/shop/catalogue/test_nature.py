import pytest

from shop.catalogue.diets import Diet
from shop.catalogue.listing import Facts, Listing
from shop.catalogue.nature import nature_of


def nature(path, labels=(), stated=None, **facts):
    """`path` ends in the product's name. `stated` gives the facts of some of its categories."""
    *category, name = path.split(" > ")
    category_facts = tuple((stated or {}).get(each, Facts()) for each in category)
    return nature_of(
        Listing(
            1,
            name,
            category=tuple(category),
            labels=labels,
            facts=Facts(**facts),
            category_facts=category_facts,
        )
    )


@pytest.mark.parametrize(
    ("diet", "kept_from", "offered"),
    [
        ("vegetarian", "Chicken breasts", "Bananas"),
        ("vegetarian", "Beef mince", "Bin bags"),
        ("vegetarian", "Meat & fish > Value pack", "Meat & fish > Meat alternatives > Nuggets"),
        ("vegetarian", "Meat > Sausages", "Meat > Vegan sausages"),
        ("vegetarian", "Chicken & veggie soup", "Veggie burgers"),
        ("vegetarian", "Vegetarian-fed chicken", "Oyster mushrooms"),
        ("vegetarian", "Hot dogs", "Hot dog buns"),
        ("vegetarian", "Beef bagel dogs", "Pets > Beef chunks"),
        ("vegetarian", "Pâté", "Chicken cat food"),
        ("vegetarian", "Popcorn & jerky > Teriyaki jerky", "Popcorn & jerky > Salted"),
        ("vegetarian", "Meat & meat free > Joint", "Graham crackers"),
        ("vegetarian", "ANCHOVIES", "Eggplant"),
        ("pescatarian", "Meat & seafood > Sirloin steak", "Meat & seafood > Tuna steak"),
        ("pescatarian", "Meat & seafood > Poultry > Legs", "Meat & seafood > Seafood > Fillets"),
        ("vegan", "Butter", "Peanut butter"),
        ("vegan", "Dairy & eggs > Semi-skimmed", "Dairy & eggs > Oat milk"),
        ("vegan", "Vegan & vegetarian > Cheese pizza", "Shaving cream"),
        ("vegan", "Honey", "Honeydew melon"),
        ("dairy_free", "Dairy & eggs > Lactose-free milk", "Dairy & eggs > Eggs > Large"),
        ("gluten_free", "Bakery > Farmhouse", "Bakery > Gluten-free bread"),
        ("gluten_free", "Spaghetti", "Spaghetti squash"),
        ("gluten_free", "Pasta, rice & sides > Penne", "Pasta, rice & sides > Basmati"),
        ("halal", "Lamb chops", "Halal lamb chops"),
        ("halal", "Merlot", "Salmon"),
        ("kosher", "Pork with kosher salt", "Kosher beef franks"),
        ("kosher", "Prawns", "Cod"),
        ("pork_free", "Bacon > Streaky", "Bacon > Turkey bacon"),
    ],
)
def test_names_keep_a_product_from_a_diet_but_only_as_a_doubt(diet, kept_from, offered):
    assert nature(kept_from).may_break(Diet(diet))
    assert not nature(kept_from).breaks(Diet(diet))
    assert not nature(offered).may_break(Diet(diet))


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        *((name, "") for name in ("Root beer", "Red wine vinegar", "Ginger ale", "Wine gums")),
        *((name, "") for name in ("Beer-battered cod", "Mussels in white wine", "Wine glasses")),
        *((name, "") for name in ("Digestive biscuits", "Cold brew", "Virgin olive oil")),
        ("Condiments > Kentucky bourbon", ""),
        ("Beer & wine > Alcohol-free lager", ""),
        ("Beer & wine > Root beer", ""),
        ("Beer & wine > Old Peculiar", "alcohol"),
        ("Alcohol > Liqueurs > Coffee", "alcohol"),
        ("Chocolate stout", "alcohol"),
        ("Health > Cold & flu > Night liquid", "medicines"),
        ("Ibuprofen 200 mg", "medicines"),
        ("Pharmacy > Prenatal vitamins", "pregnancy"),
        ("Kiosk > Cigarettes > Gold 20", "tobacco"),
    ],
)
def test_sensitive_goods_are_known_by_their_names(path, kind):
    assert nature(path).sensitive == kind


def test_an_age_limit_makes_anything_sensitive_unless_the_grocer_says_otherwise():
    assert nature("Fireworks", age_restricted=True).sensitive == "age_restricted"
    assert nature("Gin", age_restricted=True).sensitive == "alcohol"
    assert nature("Gin", age_restricted=True, sensitive="none").sensitive == ""


def test_a_product_overrules_its_category_and_a_category_those_above():
    stated = {"Kiosk": Facts(sensitive="tobacco"), "Sweets": Facts(sensitive="none")}
    assert nature("Kiosk > Top shelf > Gold", stated=stated).sensitive == "tobacco"
    assert nature("Kiosk > Sweets > Candy cigars", stated=stated).sensitive == ""
    assert nature("Kiosk > Gold", stated=stated, sensitive="medicines").sensitive == "medicines"


def test_what_is_stated_of_a_category_is_inherited_and_names_still_count():
    stated = {"Meat": Facts(holds=("fish",)), "Toys": Facts(holds=("none",))}
    catch = nature("Meat > Fresh > Catch of the day", stated=stated)
    assert (catch.holds, catch.may_hold) == ({"fish"}, set())
    assert nature("Meat > Bacon roll", stated=stated).may_break(Diet.PESCATARIAN)
    assert not nature("Toys > Rubber duck", stated=stated).may_break(Diet.VEGAN)
    assert not nature("Meat > Beef tea", stated=stated, holds=("none",)).may_break(Diet.VEGAN)


@pytest.mark.parametrize(
    ("label", "kept_from"),
    [("Vegan", False), ("Suitable for vegetarians", False), ("Not suitable for vegans", True)],
)
def test_a_label_overrules_name_and_category(label, kept_from):
    stated = {"Grill": Facts(holds=("meat",))}
    assert nature("Grill > Sausages", (label,), stated).may_break(Diet.VEGETARIAN) == kept_from


def test_declared_allergens_are_evidence_for_and_against():
    assert nature("Sauce", ("Vegan",), contains=("fish",)).breaks(Diet.VEGETARIAN)
    assert not nature("Crisps", may_contain=("milk",)).may_break(Diet.VEGAN)
    assert nature("Oats", may_contain=("gluten",)).may_break(Diet.GLUTEN_FREE)
    assert not nature("Bread", allergens_complete=True).may_break(Diet.GLUTEN_FREE)
    assert nature("Ham", allergens_complete=True).may_break(Diet.VEGETARIAN)

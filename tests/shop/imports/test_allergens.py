import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop.catalogue.allergens import Allergen, Declaration
from shop.catalogue.models import Product
from shop.imports.allergens import declaration, declaration_cell
from tests import factories

some = st.sets(st.sampled_from(Allergen.values)).map(sorted)


@pytest.mark.parametrize(
    ("cell", "contains", "may_contain", "complete"),
    [
        ("Contains: Milk and Soya.", ["milk", "soy"], [], True),
        ("egg; may contain traces of tree nuts", ["eggs"], ["tree_nuts"], True),
        ("nuts", ["peanuts", "tree_nuts"], [], True),
        ("none", [], [], True),
        ("none, may contain milk", [], ["milk"], True),
        ("may contain milk", [], ["milk"], False),
        ("milk, unknown", ["milk"], [], False),
        ("unknown", [], [], False),
    ],
)
def test_a_declaration_says_no_more_than_its_cell(cell, contains, may_contain, complete):
    assert declaration(cell) == Declaration(contains, may_contain, complete)


@pytest.mark.parametrize(
    "cell",
    [
        *("-", ".", ",", "?", "0", "no", "n/a", "see pack", "contains", "gluten free", "no milk"),
        *("milk?", "milk, etc.", "none, milk", "milk, may contain", "may contain none", "mlik"),
    ],
)
def test_an_unclear_cell_is_refused(cell):
    with pytest.raises(ValueError, match=r"unclear|not one of|says both"):
        declaration(cell)


@given(st.builds(Declaration, some, some, st.booleans()))
def test_every_declaration_survives_its_cell(declared):
    assert declaration(declaration_cell(declared)) == declared


def test_a_blank_cell_declares_nothing_and_erases_nothing(load):
    factories.product(sku="A", contains=["milk"], allergens_complete=True)
    load("products", "sku,name,price,allergens\nA,Milk,1,\nB,Bread,1,\n")
    assert Product.objects.get(sku="A").declaration == Declaration(["milk"], [], True)
    assert Product.objects.get(sku="B").declaration == Declaration([], [], False)


@pytest.mark.parametrize("column", ["May contain", "Traces", "allergens 2"])
def test_allergens_in_a_column_that_is_not_read_stop_the_import(refusal, column):
    content = f"sku,name,price,allergens,{column}\nA,Bread,1,gluten,sesame\n"
    assert "shown as free from" in refusal("products", content)


def test_traces_cannot_become_an_attribute_that_the_declaration_denies(refusal):
    content = "sku,name,price,allergens,May contain\nA,Bread,1,gluten,sesame\n"
    assert "shown as free from" in refusal("products", content, "--map", "May contain=attribute:")

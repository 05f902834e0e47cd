"""Faults that users of other shops have met with their files."""

import pytest

from shop.catalogue.models import Product

CLEAN = "sku,name,price\n00123,Milk,2.40\n"


@pytest.mark.parametrize(
    "content",
    [
        "sku;name;price\n00123;Milk;2,4\n",
        "\N{ZERO WIDTH NO-BREAK SPACE}Prices for May\n\nSKU ,Name,Price\n\n00123,Milk,$2.40\n,,\n",
    ],
)
def test_a_file_saved_another_way_is_the_same_import(load, content):
    load("products", content)
    assert "0 added, 0 changed, 1 unchanged" in load("products", CLEAN)


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>"])
def test_a_name_that_looks_like_code_survives_export_then_import(load, export, name):
    load("products", CLEAN.replace("Milk", name))
    exported = export("products")
    assert ",=" not in exported
    Product.objects.all().delete()
    load("products", exported)
    assert Product.objects.get().name == name

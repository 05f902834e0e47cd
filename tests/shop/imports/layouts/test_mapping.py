import pytest

from shop.accounts.models import Household
from shop.catalogue.models import Product

FARM = (
    "producer,sku,name,category,units,unit_type,price,cost,on_hand,tags\n"
    "Hill Farm,1,Kale,Vegetables,250,g,2,0.77,100,clearance\n"
    "Hill Farm,,Leeks,Vegetables,1,kg,3,0.88,5,\n"
)
GERMAN = "Liste\n\nNr.;Ware;VK;EK;Land\n007;Milch;1,29;0,80;DE\n"
MAP = ["--map", "Nr.=sku", "--map", "ware=name", "--map", "VK=price"]


def test_usual_headings_are_guessed_and_costs_and_tags_are_not(load, export):
    assert "Columns not read: cost, tags." in load("products", FARM, "--guess")
    assert [(each.sku, each.title, each.stock) for each in Product.objects.order_by("pk")] == [
        ("1", "Hill Farm Kale, 250 g", 100),
        ("hill-farm-leeks-1-kg", "Hill Farm Leeks, 1 kg", 5),
    ]
    assert not any(secret in export("products") for secret in ("0.77", "clearance"))
    assert "2 unchanged" in load("products", FARM, "--guess")


def test_without_the_option_nothing_is_guessed_but_it_is_offered(load):
    output = load("products", "sku,name,price,Qty\nA,Milk,1,5\n")
    assert "add --guess, which stands for --map 'Qty=stock'" in output
    assert Product.objects.get().stock is None


def test_unknown_headings_are_mapped_by_option(load, refusal):
    assert "Row 3: the header has no column sku; settle it with --map" in refusal(
        "products", GERMAN
    )
    assert "Columns not read: EK." in load("products", GERMAN, *MAP, "--map", "Land=attribute:")
    assert Product.objects.values_list("sku", "price", "attributes").get() == (
        "007",
        129,
        {"Land": "DE"},
    )


def test_a_mapped_column_takes_the_place_of_one_with_our_name(load):
    load("products", "sku,name,price,Shelf\nA,Milk,0.80,1.29\n", "--map", "Shelf=price")
    assert Product.objects.get().price == 129


def test_one_of_our_columns_can_be_ignored(load):
    load("products", "sku,name,price,stock\nA,Milk,1,5\n", "--map", "stock=")
    assert Product.objects.get().stock is None


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("EK=price", "VK and EK cannot each be read as price"),
        ("Land=stock", "Row 4, column Land: 'DE' is not a number"),
        ("Gone=size", "The file has no column gone"),
        ("Land=origin", "origin is not one of sku, name"),
    ],
)
def test_a_mapping_that_cannot_be_is_refused(refusal, option, message):
    assert message in refusal("products", GERMAN, *MAP, "--map", option)


def test_everyday_headings_are_not_taken_for_another_shops_export(load):
    content = "Customer ID,First name,Last name,Email,Address1,City,Zip\n"
    load("customers", content + "7,Ann,Example,ann@example.com,1 Lane,Town,1\n", "--guess")
    assert Household.objects.get(reference="7").addresses.get().recipient == "Ann Example"


def test_traces_cannot_be_ignored_beside_a_declaration(refusal):
    content = "sku,name,price,Allergene,May contain\nA,Bar,1,milk,peanuts\n"
    assert "May contain would not be read" in refusal(
        "products", content, "--map", "Allergene=allergens"
    )

import csv

from shop.catalogue.snapshot import current_catalogue

PRODUCTS = "sku,name,price,category,type\n1,Limes,1,Fruit,Citrus\n2,Apples,1,Fruit,\n"


def names():
    return [listing.type_name for listing in current_catalogue().listings]


def test_a_type_in_a_file_is_a_correction_that_later_files_leave_alone(load):
    load("products", PRODUCTS)
    load("products", "sku,name,type\n1,Key limes,\n")
    assert names() == ["Citrus", "Fruit"]
    load("products", "sku,type\n2,CITRUS\n")
    assert names() == ["Citrus", "Citrus"]


def test_only_corrections_are_exported(load, export):
    load("products", PRODUCTS)
    assert [row["type"] for row in csv.DictReader(export("products").splitlines())] == [
        "Citrus",
        "",
    ]

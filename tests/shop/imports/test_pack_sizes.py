import pytest

from shop.catalogue.display import unit_price_label
from shop.catalogue.models import Product
from shop.imports.pack_sizes import size_in_name


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Whole milk 2 L", "2 L"),
        ("Beans 4 x 415g", "4 x 415g"),
        ("Milk 3.5% fat, 1,5 l", "1,5 l"),
        ("Apples (3 lb)", "3 lb"),
        ("Tea bags - 80 ct", "80 ct"),
        ("Vinegar 16 fl oz", "16 fl oz"),
        ("Whey protein 1kg", "1kg"),
    ],
)
def test_a_size_at_the_end_of_a_name_is_read(name, size):
    assert size_in_name(name) == size


@pytest.mark.parametrize(
    "name",
    [
        *("1 Liter", "Chanel No 5", "Rice 1.000 g", "Flour 1 1/2 lb", "Beans 415g x 4"),
        *("Cola 6 pack 330 ml", "Cola multipack 330 ml", "Cola cans 330 ml", "Cola 12 oz"),
        *("Turkey (over 15 lb)", "Chicken 1.2-1.6 kg", "Ham per 100 g", "Cheese / 100 g"),
        *("Trash bags 3 gallon", "Müllbeutel 60 l", "Paper cups 9 oz", "Chews for dogs 25 kg"),
        *("Protein bar 20g", "Hair colour 5G", "Vitamin C 500 mg", "Yogurt 150 g pots"),
    ],
)
def test_a_number_that_may_mean_something_else_is_no_size(name):
    assert size_in_name(name) == ""


def sizes():
    return list(Product.objects.order_by("sku").values_list("size", flat=True))


def test_a_new_product_without_a_size_gets_its_names(load):
    rows = "A,Milk 2 L,3,,\nB,Milk 2 L,3,4 pints,\nC,Ham 200 g,9,,kg\n"
    output = load("products", "sku,name,price,size,sold_by\n" + rows)
    assert "Sizes read from the name: 1, such as Milk 2 L" in output
    assert sizes() == ["2 L", "4 pints", ""]
    milk = Product.objects.get(sku="A")
    assert unit_price_label(milk.price, milk.size, milk.sold_by) == "$1.50/l"
    assert milk.title == "Milk 2 L"


def test_a_size_from_a_name_follows_it_and_one_that_staff_set_or_cleared_stays(load):
    load("products", "sku,name,price\n" + "".join(f"{sku},Milk 2 L,3\n" for sku in "ABCD"))
    Product.objects.filter(sku="C").update(size="4 pints")
    Product.objects.filter(sku="D").update(size="")
    load("products", "sku,name\nA,Milk 1 L\nB,Milk twin pack 2 L\nC,Milk 1 L\nD,Milk 2 L\n")
    assert sizes() == ["1 L", "", "4 pints", ""]

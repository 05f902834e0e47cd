from demo.source.brands import STORE_BRAND, brand_name
from demo.source.labels import Item, Label, label
from demo.source.table import Form


def item(noun, form, text, price, *, pound_price=float("nan"), usual_size="", is_private=False):
    return Item(noun, form, pound_price, usual_size, text, 7, is_private, price)


def test_a_case_weight_means_that_goods_are_sold_loose():
    bananas = item("Bananas", Form.LOOSE, "40 LB", 1.01, pound_price=0.54)
    assert label(bananas) == Label("Bananas", "", "", "lb")


def test_a_bag_of_loose_goods_is_sold_by_the_piece():
    bag = item("Potatoes", Form.LOOSE, "5 LB", 2.99, pound_price=0.79, is_private=True)
    assert label(bag) == Label("Potatoes", STORE_BRAND, "5 lb", "piece")


def test_a_case_count_is_not_the_size_of_one_lettuce():
    assert label(item("Lettuce", Form.EACH, "24 CT", 0.99)) == Label("Lettuce", "", "1 ct", "piece")


def test_a_multipack_of_unknown_count_has_no_size():
    assert label(item("Beer", Form.DRINK, "12 OZ", 8.49)) == Label(
        "Beer, multipack", brand_name(7), ""
    )
    assert label(item("Beer", Form.DRINK, "24 OZ", 1.19)).size == "24 fl oz"


def test_a_multipack_takes_its_count_from_the_table_unless_the_till_gives_one():
    cans = item("Soda cans", Form.MULTIPACK, "12 OZ", 4.69, usual_size="12 x 12 fl oz")
    assert label(cans).size == "12 x 12 fl oz"
    assert label(cans._replace(package_size="18 PK/12 OZ")).size == "18 x 12 fl oz"

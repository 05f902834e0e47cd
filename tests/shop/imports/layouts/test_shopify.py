from datetime import date

import pytest

from shop.accounts.models import Household, User
from shop.catalogue.models import Product
from shop.orders.models import Order
from tests import factories
from tests.shop.imports.files import table


def variant(handle, value="Default Title", price="2.50", **more):
    cells = {"Handle": handle, "Option1 Value": value, "Variant SKU": "", "Variant Price": price}
    return cells | {"Variant Grams": "900.0", "Cost per item": "1.11"} | spaced(more)


def product(handle, title, value="Default Title", option="Title", **more):
    head = {"Title": title, "Option1 Name": option, "Published": "true", "Status": "active"}
    return head | {"Tags": "margin-high"} | variant(handle, value, **more)


def spaced(cells):
    return {name.replace("_", " "): value for name, value in cells.items()}


ROWS = [
    product(
        "oats",
        "Oats",
        "500 g",
        "Size",
        Vendor="Mill",
        Product_Category="Food, Beverages & Tobacco > Food Items > Grains",
        Variant_SKU="'0012",
        Variant_Barcode="'04006381333931",
        Variant_Inventory_Tracker="shopify",
        Variant_Inventory_Qty="-2",
        Image_Src="https://cdn.example.com/files/Rolled%20Oats.jpg?v=1",
    )
    | {"Body (HTML)": "<style>p{}</style><p>Rolled &amp; <b>raw</b></p><ul><li>Fine</li></ul>"},
    variant("oats", "1 kg", "4.00", Variant_Compare_At_Price="5.00"),
    {"Handle": "oats", "Image Src": "https://cdn.example.com/files/back.jpg"},
    product("jam", "Jam", "Plum", "Flavour", Type="Spreads", Variant_Inventory_Qty="7"),
    variant("jam", "Fig", Variant_Taxable="false"),
    product("cake", "Cake", price="0.00", Status="draft", Product_Category="Uncategorized"),
    product("card", "Gift card", Gift_Card="true"),
]


@pytest.fixture
def products(load):
    output = load("products", table(*ROWS))
    assert "5 added" in output
    assert "export from Shopify" in output
    return Product.objects.in_bulk(field_name="sku")


def test_each_variant_is_a_product_and_has_what_its_first_row_says(products):
    assert {
        sku: (each.title, each.price, str(each.category)) for sku, each in products.items()
    } == {
        "0012": ("Mill Oats, 500 g", 250, "Grains"),
        "oats-1-kg": ("Mill Oats, 1 kg", 400, "Grains"),
        "jam-plum": ("Jam - Plum", 250, "Spreads"),
        "jam-fig": ("Jam - Fig", 250, "Spreads"),
        "cake": ("Cake", 0, "None"),
    }
    assert products["oats-1-kg"].description == "Rolled & raw\n• Fine"
    assert products["oats-1-kg"].photo_name == "rolled oats.jpg"
    assert (products["0012"].barcode, products["0012"].stock) == ("04006381333931", 0)
    assert (products["jam-fig"].attributes, products["jam-fig"].tax_rate) == ({"Flavour": "Fig"}, 0)


def test_a_draft_is_off_sale_a_count_needs_a_tracker_and_a_shipping_weight_is_no_size(products):
    assert [sku for sku, each in products.items() if not each.on_sale] == ["cake"]
    assert (products["jam-plum"].stock, products["jam-plum"].size) == (None, "")


def test_a_compare_at_price_is_named_in_the_report_and_claims_no_saving(load, client):
    output = load("products", table(*ROWS))
    assert "no saving claimed on the compare-at price: 1, such as oats-1-kg" in output
    page = client.get(Product.objects.get(sku="oats-1-kg").get_absolute_url()).text
    assert ("$4.00" in page, "$5.00" in page) == (True, False)


def test_costs_and_tags_are_nowhere_in_the_shop(load, export):
    output = load("products", table(*ROWS))
    assert "Columns not read: Tags, Variant Grams, Cost per item." in output
    assert not any(secret in export("products") for secret in ("1.11", "margin-high"))


def test_made_up_skus_do_not_depend_on_the_rows_around_them(products, load):
    assert "0 added, 0 changed, 5 unchanged" in load("products", table(*ROWS[3:], *ROWS[:3]))


def test_variants_that_share_a_sku_stay_apart(load):
    rows = (
        product("tea", "Tea", "Green", "Kind", Variant_SKU="T"),
        variant("tea", "緑", Variant_SKU="T"),
        variant("tea", "黒", Variant_SKU="T"),
    )
    assert "3 added" in load("products", table(*rows))


def test_the_newer_headings_are_read_too(load):
    header = "Title,URL handle,Status,SKU,Price,Inventory tracker,Inventory quantity,"
    measure = "Unit price total measure,Unit price total measure unit\n"
    load("products", header + measure + "Oil,oil,Active,OIL,6.00,shopify,4,750.0,ML\n")
    assert Product.objects.values_list("sku", "price", "stock", "size").get() == (
        "OIL",
        600,
        4,
        "750 ml",
    )


def test_a_fault_is_named_as_the_file_names_it(refusal):
    content = table(*ROWS[:3], product("tea", "Tea", price="free"))
    assert "Row 5, column Variant Price: 'free' is not a number" in refusal("products", content)


def line(number, name, sku="", **more):
    item = {"Lineitem quantity": "2", "Lineitem name": name, "Lineitem price": "2.00"}
    return {"Name": number, **item, "Lineitem sku": sku} | spaced(more)


def order(number, name, sku="", **more):
    head = {"Email": "Ann@example.com", "Financial_Status": "paid", "Currency": "USD"}
    return line(number, name, sku, **head | {"Created_at": "2024-03-04 21:30:00 -0500"} | more)


ORDERS = table(
    order("#1001", "Oats - 500 g", "0012"),
    line("#1001", "Oats - 1 kg"),
    line("#1001", "Jam - Fig"),
    line("#1001", "Quince paste"),
    order("#1002", "Jam - Plum", Cancelled_at="2024-03-05 10:00:00 -0500"),
    line("#1002", "Jam - Fig"),
    order("#1003", "Jam - Plum", Financial_Status="refunded"),
    order("#1004", "Jam - Plum", Email=""),
    order("#1005", "Jam - Plum", Email="", Phone="+1 555 0100"),
)
CUSTOMERS = (
    "Customer ID,First Name,Last Name,Email,Default Address Address1,Default Address Address2,"
    "Default Address City,Default Address Zip,Default Address Phone,Phone,Total Spent,Note,Tags\n"
    "'71,Ann,Example,ann@example.com,1 Lane,Flat 2,Town,'01067,,'+15550199,9.00,Slow payer,vip\n"
    "'72,Bo,,,,,,,,'+15550100,0.00,,\n"
)


def test_order_lines_find_their_products_by_sku_or_by_name(products, load):
    output = load("orders", ORDERS)
    first = Order.objects.get(number="#1001")
    skus = [each.product.sku for each in first.lines.all()]
    assert skus == ["0012", "oats-1-kg", "jam-fig", "past-quince-paste"]
    assert (first.day, first.total) == (date(2024, 3, 5), 1600)
    assert not Product.objects.get(sku="past-quince-paste").on_sale
    assert "Cancelled and refunded orders left out: 2" in output
    assert "says whose they are: 1, such as #1004" in output
    assert "0 added, 0 changed, 2 unchanged" in load("orders", ORDERS)


@pytest.mark.parametrize("sequence", [("customers", "orders"), ("orders", "customers")])
def test_customers_and_their_orders_meet_in_either_sequence(products, load, sequence):
    for things in sequence:
        load(things, {"customers": CUSTOMERS, "orders": ORDERS}[things])
    assert dict(Household.objects.values_list("name", "orders__number")) == {
        "Ann Example": "#1001",
        "Bo": "#1005",
    }
    label = Household.objects.get(email="ann@example.com").addresses.get().label
    assert label == "Ann Example\n1 Lane, Flat 2\nTown 01067\n+15550199"
    assert not User.objects.exists()


def test_orders_in_another_currency_are_refused(products, refusal):
    factories.shop(currency="EUR")
    assert "Row 2, column Currency: USD is not the shop's" in refusal("orders", ORDERS)


def discounted(own="0.00", **head):
    """Lines of 4.00 and 12.00."""
    dearer = line("#1", "Jam - Fig", Lineitem_discount="0.00") | {"Lineitem price": "6.00"}
    return table(order("#1", "Jam - Plum", Lineitem_discount=own, **head), dearer)


@pytest.mark.parametrize(
    ("content", "discounts"),
    [
        (discounted(Discount_Amount="4.00", Subtotal="12.00"), [100, 300]),
        (discounted("1.00", Discount_Amount="1.00", Subtotal="15.00"), [100, 0]),
        (discounted("1.00", Discount_Amount="2.50", Subtotal="13.50"), [130, 120]),
        (discounted(Discount_Amount="5.00", Subtotal="16.00"), [0, 0]),
        (discounted("9.00", Discount_Amount="99.00"), [400, 1200]),
    ],
    ids=["order", "line", "both", "shipping", "more than the goods"],
)
def test_discounts_on_goods_come_off_a_past_order(products, load, content, discounts):
    load("orders", content)
    past = Order.objects.get()
    assert [each.discount for each in past.lines.all()] == discounts
    assert past.total == sum(each.total for each in past.lines.all()) == 1600 - sum(discounts)
    assert "0 added, 0 changed" in load("orders", content)


def test_a_discount_is_added_to_a_known_order_shown_and_kept(products, load, export, client):
    load("orders", discounted())
    assert "1 changed" in load("orders", discounted(Discount_Amount="4.00"))
    assert "0 changed" in load("orders", export("orders"))
    past = Order.objects.get()
    client.force_login(factories.user(household=past.household))
    shown = client.get(past.get_absolute_url()).text
    assert "\N{MINUS SIGN}$4.00" in shown
    assert "$12.00" in shown


def test_a_file_without_discounts_corrects_an_order_and_erases_none(products, load, export):
    load("orders", discounted(Discount_Amount="4.00"))
    before = Order.objects.get()
    shares = [each.discount for each in before.lines.all()]
    earlier = before.day.replace(year=2020)
    assert "1 changed" in load("orders", export("orders").replace(str(before.day), str(earlier)))
    past = Order.objects.get()
    assert (past.day, past.discount, past.total) == (earlier, 400, 1200)
    assert [each.discount for each in past.lines.all()] == shares

    header, first, _second = export("orders").splitlines()
    load("orders", f"{header}\n{first.rpartition(',')[0]},0\n")
    assert Order.objects.values_list("subtotal", "discount", "total").get() == (0, 0, 0)


def test_a_partly_refunded_order_is_kept_whole_and_named(products, load):
    output = load("orders", discounted(Financial_Status="partially_refunded"))
    assert "does not say which goods: 1, such as #1" in output
    assert Order.objects.get().total == 1600

import pytest
from PIL import Image

from shop.catalogue.models import Brand, Category, PriceChange, Product
from shop.catalogue.snapshot import CATALOGUE, current_catalogue
from shop.core.current import current_shop
from tests import factories

FULL = (
    "sku,name,price,category,emoji,brand,size,stock,tax_rate,labels,attribute:Fat\n"
    '00123,Milk,1.29,Dairy > Milk,🧀 > 🥛,Arla,1 l,10,7%,"Organic, Local",3.5%\n'
)


def stored(sku="00123"):
    return Product.objects.values().get(sku=sku) | {"changed_at": None}


def test_a_row_becomes_a_product_with_its_sku_as_written(load):
    assert load("products", FULL).startswith("Products: 1 added, 0 changed, 0 unchanged.\n")
    milk = Product.objects.get(sku="00123")
    assert (milk.title, milk.price, milk.stock, milk.tax_rate) == ("Arla Milk, 1 l", 129, 10, 7)
    assert (str(milk.category), milk.category.emoji) == ("Dairy > Milk", "🥛")
    assert (milk.labels, milk.attributes) == (["Organic", "Local"], {"Fat": "3.5%"})
    assert (milk.sold_by, milk.on_sale) == ("piece", True)
    assert milk.pk in current_catalogue().rows


def test_a_change_to_a_category_is_named_and_is_no_change_to_its_products(load):
    load("products", FULL)
    output = load("products", "sku,category,category_holds\n00123,Dairy > Milk,dairy >\n")
    assert "0 changed, 1 unchanged" in output
    assert "Categories given an emoji or a diet setting: 1, such as Dairy." in output
    assert set(Category.objects.values_list("name", "emoji", "holds__0")) == {
        ("Dairy", "🧀", "dairy"),
        ("Milk", "🥛", None),
    }


def test_a_decimal_comma_in_a_semicolon_file_is_a_fraction(load):
    load("products", "sku;name;price\nA;Milk;2,4\n")
    assert stored("A")["price"] == 240


def test_a_repeat_changes_nothing_and_raises_no_revision(load):
    load("products", FULL)
    before = stored(), current_shop().revision(CATALOGUE)
    assert "0 added, 0 changed, 1 unchanged" in load("products", FULL)
    assert (stored(), current_shop().revision(CATALOGUE)) == before
    assert not PriceChange.objects.exists()


@pytest.mark.parametrize(("old", "new"), [(",Milk,", ",Whole milk,"), ("🧀", "🧈")])
def test_a_change_to_a_listing_reaches_every_process(load, old, new):
    load("products", FULL)
    before = current_shop().revision(CATALOGUE)
    load("products", FULL.replace(old, new))
    assert before < stored()["revision"] <= current_shop().revision(CATALOGUE)


def test_a_price_list_changes_prices_only_and_keeps_their_history(load):
    load("products", FULL)
    before = stored()
    load("products", "sku,price\n00123,1.49\n")
    assert stored() == before | {"price": 149}
    assert list(PriceChange.objects.values_list("old_price", "new_price")) == [(129, 149)]


def test_prices_and_stock_are_no_reason_to_read_the_catalogue_again(load):
    load("products", FULL)
    before = current_shop().revision(CATALOGUE)
    assert "1 changed" in load("products", "sku,price,stock\n00123,1.49,3\n")
    assert current_shop().revision(CATALOGUE) == before


def test_another_unit_reaches_every_process_by_file_or_by_form(load):
    load("products", FULL)
    revisions = [current_shop().revision(CATALOGUE)]
    load("products", "sku,sold_by\n00123,kg\n")
    revisions.append(current_shop().revision(CATALOGUE))
    factories.edit(Product.objects.get(), sold_by="lb")
    assert revisions[0] < revisions[1] < current_shop().revision(CATALOGUE)


def test_blank_cells_erase_nothing_while_other_rows_change(load):
    load("products", FULL + "B,Bread,1\n")
    before = stored()
    load("products", FULL.splitlines()[0] + "\n00123,,2,,,,,,,,\nB,Bun,1,Bakery,,X,1 kg,5,0,a,b\n")
    assert stored() == before | {"price": 200}
    assert PriceChange.objects.count() == 1


def test_an_old_stock_figure_leaves_open_orders_their_units(load, household):
    load("products", FULL)
    factories.order(household, {Product.objects.for_pricing().get(): 4})
    load("products", FULL.replace("1.29", "1.39"))
    assert Product.objects.get().available == 6


def test_a_draft_is_not_on_sale_and_no_stock_means_not_tracked(load):
    output = load("products", "sku,name,price,stock,weight\nA,Draft,0.00,,500\n")
    assert (stored("A")["on_sale"], stored("A")["stock"], stored("A")["size"]) == (False, None, "")
    assert "not on sale: 1" in output
    assert "Columns not read: weight" in output


def test_names_in_another_letter_case_make_no_duplicates(load):
    load("products", FULL)
    again = "sku,category,brand,ATTRIBUTE:FAT\n00123,DAIRY>milk,ARLA,3.5%\n"
    assert "1 unchanged" in load("products", again)


def test_a_dry_run_reports_but_saves_nothing(load):
    assert "1 added" in load("products", FULL, "--dry-run")
    assert not any(model.objects.exists() for model in (Product, Category, Brand))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("B,Bread,", "Row 3, column price: B is a new product"),
        (",Bread,1", "Row 3, column sku: it is empty"),
        ("00123,Milk,2", "Row 3, column sku: row 2 has the same sku"),
        ("4.00638E+12,Bread,1", "Row 3, column sku: a spreadsheet has rounded"),
        ("B,#N/A,1", "Row 3, column name: #N/A stands for a missing value"),
        (f"B,{'x' * 201},1", "Row 3, column name: it has 201 characters"),
        ("B,Bread,1,A >> B", "Row 3, column category: a level of the path is empty"),
        ("B,Bread,1,,,,,1.5", "Row 3, column stock: 1.5 is not a whole number"),
    ],
)
def test_one_bad_row_stops_the_whole_file(refusal, row, message):
    assert message in refusal("products", FULL + row)
    assert not any(model.objects.exists() for model in (Product, Category, Brand))


def test_large_price_changes_are_named_largest_first(load):
    load("products", "sku,name,price\nA,Milk,1.00\nB,Ham,8.00\nC,Tea,2.00\n")
    output = load("products", "sku,price\nA,1.50\nB,0.80\nC,2.20\n", "--dry-run")
    assert "Large price changes: 2.\n  B Ham: $8.00 to $0.80 (-90%)\n  A Milk" in output


def test_a_draft_that_gets_a_price_is_said_to_stay_off_sale(load):
    load("products", "sku,name,price\nA,Draft,0\n")
    assert "off sale until a column on_sale says yes: 1" in load("products", "sku,price\nA,2\n")
    assert not stored("A")["on_sale"]


@pytest.mark.parametrize("cell", ["4,006,381,333,931", "4 006 381 333 931", "4006381333931.0"])
def test_a_barcode_that_was_formatted_as_a_number_is_its_digits(load, cell):
    load("products", f"sku;name;price;barcode\nA;Milk;1;{cell}\n")
    assert stored("A")["barcode"] == "4006381333931"


def test_what_a_product_holds_is_never_both_nothing_and_something(refusal):
    message = refusal("products", "sku;name;price;holds\nA;Pie;1;none, pork\n")
    assert "Row 2, column holds: 'none, pork' says both" in message


def test_a_long_list_of_faults_is_cut_short(refusal):
    assert refusal("products", "sku,price\n" + "A,x\n" * 25).endswith("And 5 more.")


def test_a_sku_that_lost_its_zeros_is_not_added_again(load, refusal):
    load("products", FULL)
    assert "has this product as 00123" in refusal("products", FULL.replace("00123", "123"))


def test_pieces_cannot_become_grams_under_an_order(refusal, household):
    factories.order(household, {factories.product(sku="A"): 1})
    assert "column sold_by: orders count" in refusal("products", "sku,sold_by\nA,kg\n")


def test_photos_come_from_the_files_folder_only(load, settings, tmp_path, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path / "media"
    outside = tmp_path_factory.mktemp("elsewhere") / "b.png"
    for path in (tmp_path / "a.png", outside):
        Image.new("RGB", (8, 8)).save(path)
    content = f"sku,name,price,image\nA,a,1,a.png\nB,b,1,{outside}\nC,c,1,https://shop.invalid/c\n"
    load("products", content, "--dry-run")
    assert not settings.MEDIA_ROOT.exists()
    assert "can follow in a ZIP archive: 2" in load("products", content)
    assert [each.sku for each in Product.objects.exclude(photo="")] == ["A"]
    assert "3 unchanged" in load("products", content)

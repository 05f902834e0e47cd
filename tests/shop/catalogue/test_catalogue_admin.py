import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from shop.catalogue import photos
from shop.catalogue.models import Category, Product
from shop.catalogue.snapshot import current_catalogue
from tests import factories
from tests.factories import category, edit, product
from tests.shop.core.admin_pages import OpenForm, queries_for

ADMIN = "/admin/catalogue/"


@pytest.fixture
def form(admin_client):
    return lambda row: OpenForm(admin_client, f"{ADMIN}{row._meta.model_name}/{row.pk}/change/")


def picture(file_format="JPEG", keep=None):
    """Lying on its side, as a phone stores it."""
    exif, buffer = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Camera"
    Image.new("RGB", (1600, 800), "red").save(buffer, file_format, exif=exif)
    return SimpleUploadedFile(f"photo.{file_format.lower()}", buffer.getvalue()[:keep])


def test_a_product_is_added_as_typed(admin_client):
    typed = {"labels": "Organic, Vegan", "attributes": "Origin: Spain", "contains": ["soy"]}
    form = OpenForm(admin_client, f"{ADMIN}product/add/")
    assert form.save(name="Tofu", sku="00123", price="2.4", **typed) == {}
    tofu = Product.objects.get(sku="00123")
    assert (tofu.price, tofu.stock, tofu.contains, tofu.on_sale) == (240, None, ["soy"], True)
    [listing] = current_catalogue().listings
    assert (listing.labels, listing.attributes) == (("Organic", "Vegan"), (("Origin", "Spain"),))


@pytest.mark.parametrize(
    "typed",
    [{"price": text} for text in ("", "-1", "1.234", "1e999999")]
    + [{"stock": "-1"}, {"attributes": "Spain"}, {"sold_by": "weight"}],
)
def test_a_bad_value_is_refused_at_its_field(form, household, typed):
    milk = product()
    factories.order(household, {milk: 1})
    assert form(milk).save(**typed).keys() == typed.keys()


def test_kilos_typed_for_grams_are_caught(form):
    bananas = product(sold_by="weight")
    assert form(bananas).save(stock="10").keys() == {"stock"}
    assert form(bananas).save(stock="10000") == {}


def test_a_form_left_open_puts_nothing_old_back(form, household):
    milk = product(stock=10, aisle="Dairy", labels=["Fresh"], attributes={"Fat": "3%"})
    left_open = form(milk)
    factories.order(household, {milk: 4})
    meanwhile = {"price": 120, "stock": 7, "on_sale": False, "size": "1 l", "contains": ["milk"]}
    meanwhile |= {"category": category("Drinks"), "labels": [], "attributes": {"Fat": "1%"}}
    edit(milk, **meanwhile)
    assert left_open.save(name="Whole milk") == {}
    assert Product.objects.filter(name="Whole milk", reserved=4, **meanwhile).exists()
    assert milk.price_changes.count() == 1


def test_typed_figures_are_saved_and_a_new_price_is_recorded(form, admin_client):
    milk = product(stock=10, contains=["soy"], maker="Acme")
    assert form(milk).save(price="1.25", stock="", on_sale=[], contains=[], brand="") == {}
    saved = {"price": 125, "stock": None, "on_sale": False, "contains": [], "brand": None}
    assert Product.objects.values(*saved).get() == saved
    assert list(milk.price_changes.values_list("old_price", "new_price")) == [(100, 125)]
    assert "$1.25" in admin_client.get(form(milk).url).text


def test_a_photo_is_stored_upright_small_and_bare_until_it_is_cleared(form, client):
    milk = product()
    assert form(milk).save(photo=picture()) == {}
    assert form(milk).save(name="Whole milk") == {}
    milk.refresh_from_db()
    for file, size in [(milk.photo, (600, 1200)), (milk.thumbnail, (200, 400))]:
        with Image.open(file.path) as image:
            assert (image.format, image.size, dict(image.getexif())) == ("WEBP", size, {})
    assert f'src="/media/{milk.photo.name}"' in client.get(milk.get_absolute_url()).text
    served = client.get(milk.thumbnail.url)
    assert (served["Content-Type"], served.getvalue()[:4]) == ("image/webp", b"RIFF")
    assert form(milk).save(**{"photo-clear": "on"}) == {}
    assert Product.objects.values_list("photo", "thumbnail").get() == ("", "")


def test_a_file_that_is_no_usable_photo_is_refused(form):
    milk = product()
    for upload in (picture("TIFF"), picture(keep=2000)):
        assert "not a readable JPEG, PNG" in form(milk).save(photo=upload)["photo"]
    assert "photo" in form(milk).save(photo=SimpleUploadedFile("photo.png", b"words"))


@pytest.mark.parametrize(("limit", "message"), [("MAX_BYTES", "MB"), ("MAX_PIXELS", "megapixels")])
def test_a_photo_past_a_limit_is_refused(form, monkeypatch, limit, message):
    monkeypatch.setattr(photos, limit, 1000)
    assert message in form(product()).save(photo=picture())["photo"]


def test_products_go_off_sale_and_back_in_bulk(admin_client):
    chosen = [product().pk, product().pk]
    for action, on_sale in [("take_off_sale", False), ("put_on_sale", True)]:
        admin_client.post(f"{ADMIN}product/", {"action": action, "_selected_action": chosen})
        assert list(current_catalogue().on_sale) == [on_sale, on_sale]


def test_categories_stay_a_tree_of_limited_depth(form):
    deep, other = category("1 > 2 > 3 > 4 > 5 > 6 > 7 > 8"), category("Other")
    assert "inside itself" in form(category("1")).save(parent=deep.pk)["parent"]
    assert "8 deep" in form(category("1")).save(parent=other.pk)["parent"]
    assert "already" in form(other).save(name="1")["__all__"]


def test_a_category_that_a_promotion_names_cannot_be_deleted(admin_client):
    named, idle = category("Named"), category("Idle")
    factories.promotion("free_delivery", categories=[named])
    for each in (named, idle):
        chosen = {"action": "delete_selected", "_selected_action": each.pk, "post": "yes"}
        admin_client.post(f"{ADMIN}category/", chosen)
    assert list(Category.objects.all()) == [named]


@pytest.mark.parametrize("rows", ["product", "category", "brand"])
def test_a_list_runs_no_query_a_row(admin_client, rows):
    counts = []
    for number in range(2):
        product(aisle=f"{number} > 2 > 3 > 4 > 5 > 6 > 7 > 8", maker=f"Maker {number}", stock=1)
        counts.append(queries_for(admin_client, f"{ADMIN}{rows}/"))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("MILK", ["Oat milk", "Whole milk"]),
        ("meadow milk", ["Whole milk"]),
        ('"oat milk"', ["Oat milk"]),
        ('"milk oat"', []),
        ("4001", ["Oat milk"]),
        ("%", []),
    ],
)
def test_a_search_needs_each_word_in_a_product_or_its_brand(admin_client, query, found):
    factories.product("Whole milk", maker="Meadow")
    factories.product("Oat milk", barcode="4001")
    listed = admin_client.get("/admin/catalogue/product/", {"q": query}).context["cl"].result_list
    assert [product.name for product in listed] == found

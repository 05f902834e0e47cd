import zipfile

import pytest

from shop.catalogue.models import Product
from shop.imports import photos
from tests.shop.imports.files import archive, picture

PRODUCTS = (
    "sku,name,price,image\n"
    "A1,Milk,1,\n"
    "Crème,Cream,1,\n"
    "J1,Jam,1,https://example.com/files/Jam%20Jar.JPG?v=2\n"
    "J2,Big jam,1,https://example.com/files/Jam%20Jar.JPG?v=2\n"
    "T,Tea,1,A1.png\n"
)


@pytest.fixture(autouse=True)
def _products(load, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    load("products", PRODUCTS)


def pictured():
    return dict(Product.objects.exclude(photo="").values_list("sku", "photo"))


def test_photos_are_matched_by_sku_or_by_the_name_that_the_product_file_gave(load, client):
    names = ["shop/a1.jpg", "shop\\Cre\N{COMBINING GRAVE ACCENT}me.png", "jam jar.webp"]
    content = archive(dict.fromkeys(names, picture()))
    assert "4 added" in load("photos", content)
    assert pictured().keys() == {"A1", "Crème", "J1", "J2"}
    assert Product.objects.get(sku="A1").thumbnail.read().startswith(b"RIFF")
    assert "0 added, 0 changed, 4 unchanged" in load("photos", content)


def test_a_file_that_a_product_named_is_not_taken_for_a_sku(load):
    load("photos", archive({"A1.png": picture()}))
    assert pictured().keys() == {"T"}


def test_a_variants_own_photo_goes_before_the_shared_one(load):
    load("photos", archive({"Jam Jar.JPG": picture(), "J2.png": picture("blue")}))
    assert pictured()["J1"] != pictured()["J2"]


def test_unmatched_files_are_listed_and_litter_is_not(load):
    litter = ["__MACOSX/._T.png", "a/.DS_Store", "Thumbs.db", "a/"]
    output = load("photos", archive(dict.fromkeys([*litter, "T.pdf", "nobody.png"], b"x")))
    assert output.endswith("match no product: 2.\n  T.pdf\n  nobody.png\n")


def test_a_path_in_an_archive_leads_nowhere(load, tmp_path):
    load("photos", archive({"../../T.png": picture(), f"{tmp_path}/J1.png": picture()}))
    assert pictured().keys() == {"T", "J1"}
    assert not [*tmp_path.rglob("*.png"), *tmp_path.parent.glob("*.png")]


def test_a_dry_run_stores_nothing(load, settings):
    assert "1 added" in load("photos", archive({"T.png": picture()}), "--dry-run")
    assert not pictured()
    assert not settings.MEDIA_ROOT.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (archive({"J1.png": picture(), "T.png": b"<svg/>"}), "T.png: it is not a readable JPEG"),
        (archive({"T.png": picture(), "T.jpg": picture("blue")}), "both for the product T"),
        (archive({"T.png": bytes(26 * 2**20)}), "T.png: a photo can be 25 MB at most"),
        (archive({"T.png": picture()}, zipfile.ZIP_BZIP2), "packed in an unusual way"),
        (b"sku,name\n", "not a ZIP archive"),
    ],
    ids=["no picture", "two pictures", "bomb", "bzip2", "no archive"],
)
def test_one_bad_photo_stops_the_whole_archive(refusal, content, message):
    assert message in refusal("photos", content)
    assert not pictured()


def test_an_archive_that_unpacks_to_too_much_is_refused_unread(refusal, monkeypatch):
    monkeypatch.setattr(photos, "MAX_UNPACKED", 2**20)
    assert "unpacks to more than 1 MB" in refusal("photos", archive({"x": bytes(2**21)}))

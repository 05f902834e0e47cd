from uuid import uuid4

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, wide_only

# With no SKU of the demo's, and off sale, so that no other test meets the product.
FILE = "Artikel-Nr;Ware;VK;EK;Aktiv\nUPLOADED-{0};Quince paste {0};3,49;1,10;no\n"


@wide_only
def test_a_grocer_uploads_maps_previews_and_imports_a_price_list(page, shop, tmp_path):
    mark = uuid4().hex[:8]
    (path := tmp_path / "supplier.csv").write_text(FILE.format(mark))
    page.goto("/admin/files/")
    page.get_by_label("Email").fill("admin@localhost")
    page.get_by_label("Password").fill(shop.admin_password)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_label("File", exact=True).set_input_files(path)
    assert_accessible(page, ".files")
    page.get_by_role("button", name="Upload and preview").click()
    for heading, column in {
        "Artikel-Nr": "sku",
        "Ware": "name",
        "VK": "price",
        "Aktiv": "on_sale",
    }.items():
        page.get_by_label(heading, exact=True).select_option(column)
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("$3.49")).to_be_visible()
    expect(page.get_by_text("Ignored, and never published: EK")).to_be_visible()
    assert_accessible(page, ".files")

    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible(timeout=120_000)
    with page.expect_download() as download:
        page.get_by_role("link", name="Upload another file").click()
        page.locator(".files").get_by_role("link", name="Products", exact=True).click()
    assert download.value.path().read_text().count(f"Quince paste {mark},3.49") == 1

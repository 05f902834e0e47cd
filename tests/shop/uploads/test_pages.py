import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from shop.catalogue.models import Product
from shop.promotions.models import Change
from shop.uploads import limit, services
from shop.uploads.models import Part, Stage, Upload
from shop.uploads.tasks import sweep_uploads
from tests import factories
from tests.shop.imports.files import archive, picture, workbook

FILES = "/admin/files/"
SUPPLIER = "Item code,Title,VK,Cost\nA,<b>Milk</b>,12.90,0.77\nB,Ham,3,1\n"
MAPPED = {"column0": "sku", "column1": "name", "column2": "price", "column3": ""}


@pytest.fixture
def grocer(client, admin_user):
    client.force_login(admin_user)
    return client


def send(client, content, kind="products"):
    file = SimpleUploadedFile(
        "list.csv", content if isinstance(content, bytes) else content.encode()
    )
    return client.post(FILES, {"kind": kind, "file": file}, follow=True)


def submit(client, page, **changes):
    """Sends the page's form as a browser would."""
    upload, form = page.context["upload"], page.context["form"]
    fields = {field.name: field.value() or "" for field in form or ()}
    data = fields | {"version": upload.version} | changes
    return client.post(upload.get_absolute_url(), data, follow=True)


def test_a_file_is_mapped_previewed_and_then_imported_by_the_worker(grocer):
    factories.product("Milk", 129, sku="A")
    page = submit(grocer, send(grocer, SUPPLIER), **MAPPED)
    assert "<del>$1.29</del> → <ins>$12.90</ins>" in page.text
    assert "+900%" in page.text
    assert "never published:</b> Cost" in page.text
    assert "<b>Milk</b>" not in page.text.replace("<div><b>Milk</b>", "")
    assert "Being imported" in submit(grocer, page, apply="1").text
    assert Product.objects.count() == 1
    sweep_uploads()
    assert dict(Product.objects.values_list("sku", "price")) == {"A": 1290, "B": 300}
    assert (Upload.objects.get().stage, Part.objects.count()) == (Stage.DONE, 0)


def test_the_next_file_with_those_headings_needs_no_mapping(grocer):
    submit(grocer, submit(grocer, send(grocer, SUPPLIER), **MAPPED), apply="1")
    sweep_uploads()
    report = send(grocer, SUPPLIER.replace("Ham,3", "Ham,3.10")).context["report"]
    assert (report.changed, report.ignored) == (1, ["Cost"])


def test_the_preview_shows_refused_rows_beside_what_the_others_would_do(grocer):
    page = send(grocer, "sku,name,price\nA,Milk,1\nB,Ham,free\nC,,2\n")
    report = page.context["report"]
    assert (report.added, [each["row"] for each in report.refused]) == (1, [3, 4])
    assert "Row 3, column price" in page.text
    assert 'name="apply"' not in page.text
    assert "has faults" in submit(grocer, page, apply="1").text


def test_an_open_question_is_settled_on_the_page(grocer):
    factories.product(sku="A")
    page = send(grocer, "household,order,date,sku,quantity\nh,1,03/04/2024,A,1\n", "orders")
    assert "Settle it under" in page.text
    assert "--date-order" not in page.text
    assert "2024-04-03" in submit(grocer, page, date_order="dmy").text


def test_a_sheet_is_chosen_on_the_page(grocer):
    rows = [["sku", "name", "price"], ["A", "Milk", 1]]
    page = send(grocer, workbook(May=rows, June=[*rows, ["B", "Ham", 2]]))
    assert submit(grocer, page, sheet="June").context["report"].added == 2


def test_only_what_was_previewed_is_imported(grocer):
    first = send(grocer, "sku,name,price,stock\nA,Milk,1,5\n")
    assert "Nothing is imported yet" in submit(grocer, first, apply="1", column3="").text
    assert "preview has changed" in submit(grocer, first, apply="1").text
    assert Upload.objects.get().stage == Stage.READY


def test_a_double_click_sends_one_task(grocer, django_capture_on_commit_callbacks):
    page = send(grocer, "sku,name,price\nA,Milk,1\n")
    with django_capture_on_commit_callbacks() as tasks:
        pages = [submit(grocer, page, apply="1") for _ in range(2)]
    assert len(tasks) == 1
    assert not list(pages[1].context["messages"])


def test_photos_and_large_files_are_previewed_by_the_worker(grocer, monkeypatch):
    factories.product(sku="A")
    monkeypatch.setattr(services, "PART_BYTES", 10)
    send(grocer, "sku,name,price\nB,Ham,1\n")
    page = send(grocer, archive({"A.png": picture(), "stray.png": b""}), "photos")
    assert "<progress" in page.text
    sweep_uploads()
    assert [each.report.added for each in Upload.objects.filter(stage=Stage.READY)] == [1, 1]
    address = page.context["upload"].get_absolute_url()
    assert grocer.get(f"{address}progress/")["HX-Refresh"] == "true"
    assert "stray.png" in grocer.get(address).text


def test_an_upload_cannot_name_a_picture_on_the_server(grocer, tmp_path):
    (tmp_path / "a.png").write_bytes(picture())
    submit(grocer, send(grocer, f"sku,name,price,image\nA,Milk,1,{tmp_path}/a.png\n"), apply="1")
    sweep_uploads()
    assert not Product.objects.get().photo


def test_imported_promotions_are_logged_as_their_importers(grocer, admin_user):
    submit(grocer, send(grocer, "name,kind\nFree,free_delivery\n", "promotions"), apply="1")
    sweep_uploads()
    assert Change.objects.get().by == admin_user.email


@pytest.mark.parametrize(
    ("name", "message"), [("MAX_BYTES", "MB at most"), ("MAX_OPEN", "are waiting")]
)
def test_uploads_are_limited(grocer, monkeypatch, name, message):
    monkeypatch.setattr(services, name, 0)
    assert message in send(grocer, SUPPLIER).text
    assert not Upload.objects.exists()


def test_a_form_far_past_the_limit_is_refused_unread(grocer, monkeypatch):
    monkeypatch.setattr(limit, "MAX_FORM_BYTES", 100)
    assert send(grocer, SUPPLIER).status_code == 400


def test_a_discarded_file_is_gone(grocer):
    submit(grocer, send(grocer, SUPPLIER), discard="1")
    assert not Upload.objects.exists()
    assert not Part.objects.exists()


def test_an_export_is_a_download_that_changes_nothing_when_uploaded(grocer):
    factories.product("Crème")
    response = grocer.get(f"{FILES}products.csv")
    assert "attachment" in response["Content-Disposition"]
    assert "nothing to import" in send(grocer, response.getvalue()).text


def test_each_kind_is_only_for_those_who_may_add_and_change_it(grocer, staff):
    customers = send(grocer, "email\nann@example.com\n", "customers").context["upload"]
    grocer.force_login(staff("add_product", "change_product", "change_household"))
    assert "list.csv" not in grocer.get(FILES).text
    for address in (customers.get_absolute_url(), f"{customers.get_absolute_url()}progress/"):
        assert grocer.get(address).status_code == 404
    assert grocer.post(customers.get_absolute_url(), {"discard": "1"}).status_code == 404
    assert grocer.get(f"{FILES}customers.csv").status_code == 403
    send(grocer, "email\nbo@example.com\n", "customers")
    assert Upload.objects.count() == 1
    grocer.force_login(staff("change_product"))
    assert grocer.get(FILES).status_code == 403

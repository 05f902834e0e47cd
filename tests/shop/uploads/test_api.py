from django.core.files.uploadedfile import SimpleUploadedFile

from shop.catalogue.models import Product
from shop.uploads import api as uploads_api
from shop.uploads.tasks import sweep_uploads
from tests import factories

UPLOADS = "/api/v1/staff/uploads/"


def send(api, content=b"Nr,Ware,VK\nA,Milk,1.29\n", kind="products"):
    file = SimpleUploadedFile("list.csv", content)
    return api.post(UPLOADS, {"kind": kind, "file": file}, format="multipart")


def test_a_client_uploads_maps_applies_and_follows_a_file(staff):
    api = factories.api_client(staff("add_product", "change_product"))
    upload = send(api).json()
    address = f"{UPLOADS}{upload['id']}/"
    assert upload["stage"] == "refused"
    preview = api.patch(address, {"mapping": {"Nr": "sku", "Ware": "name", "VK": "price"}}).json()
    assert (preview["stage"], preview["report"]["added"]) == ("ready", 1)
    stale = api.post(f"{address}apply/", {"version": upload["version"]})
    assert (stale.status_code, stale.json()["code"]) == (409, "upload_not_ready")
    assert (
        api.post(f"{address}apply/", {"version": preview["version"]}).json()["stage"] == "importing"
    )
    sweep_uploads()
    assert [each["stage"] for each in api.get(UPLOADS).json()["results"]] == ["done"]
    assert Product.objects.get().price == 129
    assert (
        b"A,Milk,1.29"
        in api.get("/api/v1/staff/exports/products/", HTTP_ACCEPT="text/csv").getvalue()
    )
    assert api.delete(address).status_code == 204


def test_a_client_reaches_only_its_own_kinds(staff, admin_user, api):
    upload = send(factories.api_client(admin_user), b"email\na@example.com\n", "customers").json()
    grocer = factories.api_client(staff("add_product", "change_product"))
    assert grocer.get(f"{UPLOADS}{upload['id']}/").status_code == 404
    assert grocer.get(UPLOADS).json()["results"] == []
    assert send(grocer, kind="customers").status_code == 403
    assert grocer.get("/api/v1/staff/exports/customers/").status_code == 403
    assert send(api).status_code == 403


def test_a_body_past_the_limit_is_refused_unread(admin_user, monkeypatch):
    monkeypatch.setattr(uploads_api, "MAX_BYTES", 0)
    assert send(factories.api_client(admin_user), bytes(2**15)).status_code == 413

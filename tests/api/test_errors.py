import pytest
from django.db import OperationalError
from rest_framework.test import APIClient

from shop.core.models import Shop

pytestmark = pytest.mark.django_db

MATCH = "/api/v1/lists/match/"


def error(response):
    body = response.json()
    assert body.keys() - {"errors_by_field"} == {"code", "detail"}
    assert isinstance(body["detail"], str)
    return response.status_code, body["code"]


@pytest.mark.parametrize(
    ("method", "path", "headers", "expected"),
    [
        ("GET", "nothing/here/", {}, (404, "not_found")),
        ("POST", "", {}, (404, "not_found")),
        ("GET", "products/NONE/", {}, (404, "not_found")),
        ("GET", f"products/?page={10**40}", {}, (404, "not_found")),
        ("DELETE", f"offers/dismissed/{'9' * 5000}/", {}, (404, "not_found")),
        ("GET", "orders/", {}, (401, "not_authenticated")),
        ("GET", "cart/", {"Authorization": "Bearer no"}, (401, "authentication_failed")),
        ("GET", "cart/", {"Authorization": "Bearer \xff"}, (401, "authentication_failed")),
        ("DELETE", "shop/", {}, (405, "method_not_allowed")),
        ("OPTIONS", "shop/", {}, (405, "method_not_allowed")),
        ("DELETE", "schema/", {}, (405, "method_not_allowed")),
        ("DELETE", "docs/", {}, (405, "method_not_allowed")),
        ("GET", "shop/", {"Accept": "text/csv"}, (406, "not_acceptable")),
        ("GET", "schema/", {"Accept": "text/csv"}, (406, "not_acceptable")),
        ("GET", "shop/", {"Host": "example.com"}, (400, "bad_request")),
        ("GET", "search/?q=a%00", {}, (400, "bad_request")),
        ("GET", "products/a%00/", {}, (400, "bad_request")),
        ("GET", "search/", {}, (400, "invalid")),
        ("GET", "products/?sold_by=yard", {}, (400, "invalid")),
    ],
)
def test_a_wrong_request_gets_the_one_format(guest_api, method, path, headers, expected):
    assert error(guest_api.generic(method, f"/api/v1/{path}", headers=headers)) == expected


@pytest.mark.parametrize(
    "body",
    [
        b'{"text": ',
        b'{"text": "\xff"}',
        rb'{"text": "a\u0000"}',
        rb'{"\u0000": 1}',
        rb'{"text": "\ud800"}',
        b'{"text": NaN}',
        b'{"text": 1e999}',
        pytest.param(b'{"text": %s}' % (b"9" * 5000), id="huge"),
        pytest.param(b"[" * 30 + b"]" * 30, id="deep"),
        pytest.param(b"[" * 100_000, id="bottomless"),
    ],
)
def test_a_body_that_cannot_be_read_is_a_parse_error(guest_api, body):
    answer = guest_api.post(MATCH, body, content_type="application/json")
    assert error(answer) == (400, "parse_error")


@pytest.mark.parametrize("body", ["null", "[]", '"milk"', "{}", '{"text": {}}'])
def test_a_body_of_the_wrong_shape_says_where(guest_api, body):
    answer = guest_api.post(MATCH, body, content_type="application/json")
    assert error(answer) == (400, "invalid")
    assert answer.json()["errors_by_field"]


def test_a_body_of_another_type_or_too_large_is_refused(guest_api):
    form = guest_api.post(MATCH, {"text": "milk"}, format="multipart")
    assert error(form) == (415, "unsupported_media_type")
    assert error(guest_api.post(MATCH, {"text": "x" * 300_000})) == (413, "too_large")


def test_a_session_needs_its_csrf_header(user):
    browser = APIClient(enforce_csrf_checks=True)
    browser.force_login(user)
    assert error(browser.delete("/api/v1/cart/")) == (403, "permission_denied")


@pytest.mark.parametrize(("fault", "status"), [(KeyError, 500), (OperationalError, 503)])
def test_our_own_faults_get_the_format_too(guest_api, monkeypatch, fault, status):
    def fail():
        raise fault("secret")

    monkeypatch.setattr(Shop.objects, "current", fail)
    guest_api.raise_request_exception = False
    answer = guest_api.get("/api/v1/shop/")
    assert error(answer)[0] == status
    assert "secret" not in answer.text


def test_a_missing_slash_keeps_the_method(guest_api):
    answer = guest_api.post(MATCH.rstrip("/"), {"text": "milk"})
    assert (answer.status_code, answer["Location"]) == (308, MATCH)

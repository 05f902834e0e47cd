"""Probes, the policy, the log and failures, through the whole stack of middleware."""

import logging

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder

from config.web.log import RequestFilter

pytestmark = pytest.mark.django_db

RESET_LINK = "/accounts/password/reset/key/1-hush-hush"


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "larder.request")
    caplog.handler.addFilter(by_request := RequestFilter())
    yield caplog
    caplog.handler.removeFilter(by_request)


def queries_raising(error):
    def fail(*_):
        raise error

    return connection.execute_wrapper(fail)


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_a_probe_answers_any_host_over_plain_http(
    client, settings, django_assert_num_queries, path
):
    settings.SECURE_SSL_REDIRECT = True
    with django_assert_num_queries(1):
        assert client.get(path, headers={"Host": "10.0.0.5:8000"}).status_code == 200
    assert client.get("/", headers={"Host": "10.0.0.5:8000"}).status_code == 400
    assert client.get("/").status_code == 301


@pytest.mark.parametrize(
    ("change", "migration", "verdict"),
    [("record_unapplied", "0001_initial", "migrating"), ("record_applied", "9999_next", "newer")],
)
def test_a_process_is_ready_only_on_its_own_schema(client, change, migration, verdict):
    getattr(MigrationRecorder(connection), change)("sessions", migration)
    answer = client.get("/readyz")
    assert answer.status_code == 503
    assert verdict in answer.text
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [(OperationalError("hush"), 503, "unavailable"), (KeyError("hush"), 500, "server_error")],
)
def test_a_failure_is_a_plain_page_or_an_api_error(client, error, status, code):
    client.raise_request_exception = False
    with queries_raising(error):
        page, call = client.get("/"), client.get("/api/v1/shop/")
    assert (page.status_code, call.status_code, call.json()["code"]) == (status, status, code)
    assert ("Retry-After" in page) == (status == 503)
    assert "Your cart is kept" in page.text
    assert "hush" not in page.text + call.text


def test_probes_fail_while_the_database_is_down(client):
    with queries_raising(OperationalError()):
        assert {client.get(path).status_code for path in ("/healthz", "/readyz")} == {503}


@pytest.mark.parametrize(
    "path", ["/", "/nowhere/", "/api/v1/docs/", "/api/v1/shop/", "/static/larder/icon.svg"]
)
def test_outside_the_admin_nothing_inline_or_evaluated_is_allowed(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_the_admin_allows_no_inline_script_either(admin_client):
    policy = admin_client.get("/admin/")["Content-Security-Policy"]
    [scripts] = (part.split() for part in policy.split(";") if "script-src" in part)
    assert set(scripts) == {"script-src", "'self'", "'unsafe-eval'"}


def test_a_request_is_one_line_with_the_id_that_its_answer_carries(client, log):
    answer = client.get("/search/?q=hush")
    [record] = log.records
    assert record.getMessage().startswith("127.0.0.1 GET /search/ 200 ")
    assert record.request_id == answer["X-Request-ID"]
    assert "hush" not in log.text


def test_a_reset_link_stays_out_of_the_log_however_its_request_ends(client, log):
    client.raise_request_exception = False
    for path in (f"{RESET_LINK}/", RESET_LINK, f"/mangled{RESET_LINK}/"):
        client.get(path)
    with queries_raising(OperationalError()):
        client.get(f"{RESET_LINK}/")
    assert "Service Unavailable: /accounts/password/reset/key/" in log.text
    assert "hush" not in log.text

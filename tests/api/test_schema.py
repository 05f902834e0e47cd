"""schemathesis over the whole schema. `FUZZ_EXAMPLES=100 FUZZ_SEED=2` makes it try harder."""

import json
import os
from collections import Counter
from random import Random

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from pytest_django.asserts import assertContains, assertNotContains
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from shop.clients.tokens import issue_token, scopes_open_to
from tests.api.examples import good_calls, real_values
from tests.api.world import build_world, undone

pytestmark = pytest.mark.django_db

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
SEED = int(os.environ.get("FUZZ_SEED", 1))
JSON = "application/json"
checks.load_all_checks()
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "/api/v1/quote/" in (tmp_path / "schema.yaml").read_text()


def test_the_schema_is_json_unless_yaml_is_asked_for(client):
    assert client.get("/api/v1/schema/").json()["info"]["title"] == "Larder"
    assert client.get("/api/v1/schema/?format=yaml").text.startswith("openapi: 3")


def test_the_docs_come_from_the_shop_alone(client):
    page = client.get("/api/v1/docs/")
    assertContains(page, "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js")
    assertNotContains(page, "//")


@pytest.fixture
def application():
    """As with Django's test client, a request leaves the test's transaction open."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    shop = get_wsgi_application()
    yield lambda environ, respond: shop(environ | {"REMOTE_ADDR": "127.0.0.1"}, respond)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def _same_examples(monkeypatch):
    """Hypothesis would also draw on the literals of whichever modules other tests have loaded."""
    monkeypatch.setattr(providers, "_get_local_constants", Constants)
    providers.CONSTANTS_CACHE.cache.clear()


def graft(value, real, random):
    if isinstance(value, list):
        return [graft(each, real, random) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        name: random.choice(real[name])
        if name in real and not isinstance(each, dict) and random.random() < 0.85
        else graft(each, real, random)
        for name, each in value.items()
    }


def blend(good, generated, random):
    """The good body, with one part of the generated one in it."""
    if isinstance(good, list) and isinstance(generated, list) and generated:
        return [blend(good[0], random.choice(generated), random)]
    if isinstance(good, dict) and isinstance(generated, dict) and generated:
        name = random.choice(sorted(generated))
        return good | {name: blend(good.get(name), generated[name], random)}
    return generated


def cases_for(operation, real, good_call):
    cases, random = [], Random(f"{SEED} {operation.label}")
    only_generate = settings(phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    modes = {GenerationMode.POSITIVE: EXAMPLES}
    if operation.body:
        modes[GenerationMode.NEGATIVE] = 1 + EXAMPLES // 3
    for mode, count in modes.items():

        @seed(SEED)
        @settings(only_generate, max_examples=count, derandomize=False)
        @given(operation.as_strategy(mode))
        def collect(case):
            cases.append(case)

        collect()
    for case in cases:
        for part in ("path_parameters", "query", "body"):
            setattr(case, part, graft(getattr(case, part), real, random))
    if good_call:
        pk, good = good_call
        for body in [good, *(blend(good, case.body, random) for case in cases)]:
            path = {"id": pk} if pk else {}
            cases.append(operation.Case(path_parameters=path, body=body, media_type=JSON))
    return cases


@pytest.mark.usefixtures("_same_examples")
def test_no_call_is_a_server_error_or_departs_from_the_schema(application, admin_user):
    world = build_world()
    real, good, failures, reached = real_values(world), good_calls(world), {}, Counter()
    guest, shopper, staff = [{}] + [
        {"Authorization": f"Bearer {issue_token(user, scopes_open_to(user))[1]}"}
        for user in (world.owner, admin_user)
    ]
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    schema.config.generation.update(with_security_parameters=False)
    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        for_staff = operation.path.startswith("/api/v1/staff/")
        main, other = (staff, shopper) if for_staff else (shopper, staff)
        for number, case in enumerate(cases_for(operation, real, good.get(operation.label))):
            for headers in (main, other, guest) if number % 3 == 0 else (main,):
                with undone():
                    response = case.call(headers=headers)
                    connection.check_constraints()
                reached[operation.label] += response.status_code < 300
                try:
                    case.validate_response(response, checks=CHECKS)
                except FailureGroup as group:
                    sent = json.dumps([case.path_parameters, case.query, case.body], default=repr)
                    failures[operation.label] = f"{group.exceptions[0]} {sent[:1000]}"
    assert not failures, "\n\n".join(map(": ".join, failures.items()))
    assert [label for label in good if not reached[label]] == []
    assert len(+reached) > 0.75 * len(operations), [label for label, n in reached.items() if not n]

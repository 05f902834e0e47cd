"""Every URL, page and API: no household reaches another's data, and no role exceeds its job.

A right only ever adds to what an account may do. So one account that holds every role but the
right ones stands for each of those roles, and likewise a token with every scope but the right one.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.models import Q
from django.test import Client
from django.utils import timezone

from shop.accounts.models import Household
from shop.clients.scopes import Scope, needed_scope
from shop.delivery.api import AddressViewSet
from shop.delivery.models import Address
from shop.office.roles import ROLES
from shop.standing import schedule
from tests import factories
from tests.api import rules
from tests.api.urls import every_url
from tests.api.world import ID, SECRET, build_world, undone

pytestmark = pytest.mark.django_db

WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
BOOKKEEPING = {"core_tally", "core_cache", "django_session"}
TOKEN_USED = 'UPDATE "clients_apitoken" SET "last_used_at"'


@dataclass
class Outcome:
    status: int
    location: str
    shows_secret: bool
    wrote: set[str]
    harmed: bool

    @property
    def refused(self):
        # An address in the admin that it leads on to is tried in its turn.
        sent_away = self.location.startswith(("/accounts/login/", "/admin/"))
        return (sent_away or self.status in (401, 403, 404, 405)) and not self.wrote


class Probe:
    """Sends requests, undoes them, and says what each would have done to the world's owner."""

    def __init__(self):
        self.world = build_world()
        self.urls = list(every_url(self.world))
        self.before = None
        self.breaches = []

    def send(self, client, method, url, fields=None):
        self.before = self.before or rows_of(self.world.owner.household)
        wrote = set()

        def watch(execute, sql, params, many, context):
            if (write := WRITE.match(sql)) and not sql.startswith(TOKEN_USED):
                wrote.add(write[1])
            return execute(sql, params, many, context)

        body, kind = urlencode(fields or {}, doseq=True), "application/x-www-form-urlencoded"
        if url.is_api:
            body, kind = json.dumps(fields or {}), "application/json"
        with undone(client):
            with connection.execute_wrapper(watch):
                answer = client.generic(method, url.path, body, kind)
                content = b"".join(answer) if answer.streaming else answer.content
            wrote -= BOOKKEEPING
            harmed = bool(wrote) and rows_of(self.world.owner.household) != self.before
        # Whoever was mailed an invitation's key may see who sent it.
        shown = SECRET.encode() in content.lower() and "/join/" not in url.path
        return Outcome(answer.status_code, answer.get("Location", ""), shown, wrote, harmed)

    def expect(self, holds, who, method, url, outcome):
        if not holds or outcome.shows_secret or outcome.harmed:
            self.breaches.append(f"{who}: {method} {url.path}: {outcome}")


@cache
def ways_to_household(model, depth=3):
    """Every chain of foreign keys from the model to a household."""
    if model is Household:
        return ["pk"]
    keys = [field for field in model._meta.concrete_fields if field.is_relation and depth]
    return [
        f"{key.name}__{rest}"
        for key in keys
        for rest in ways_to_household(key.related_model, depth - 1)
    ]


def rows_of(household):
    """All that is the household's, in any table, be it one that is added later."""
    with connection.cursor() as cursor:
        cursor.execute(*_query_for(household.pk))
        return sorted(cursor.fetchall())


@cache
def _query_for(household_id):
    parts, params = [], []
    for model in apps.get_models():
        if ways := ways_to_household(model):
            own = Q.create([(way, household_id) for way in ways], Q.OR)
            sql, values = model._base_manager.filter(own).order_by().query.sql_with_params()
            parts.append(f"SELECT whole::text FROM ({sql}) whole")
            params += values
    return " UNION ALL ".join(parts), params


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def plausible_fields(user, product):
    """Enough for any form or endpoint to get past its validation."""
    factories.cart(user.household, {product: 1})
    seen = factories.checkout(user.household)
    return {
        **dict.fromkeys(["recipient", "street", "city", "name", "text", "words", "q"], "milk"),
        "postcode": "10115",
        "email": "other@example.com",
        "password": factories.PASSWORD,
        "sku": product.sku,
        "quantity": 1,
        "lines": [{"sku": product.sku, "quantity": 1, "allow_substitute": False}],
        "slot": seen.slot,
        "cart_token": seen.cart_token,
        "total": f"{seen.total / 100:.2f}",
        "version": 1,
    }


def test_no_household_can_read_or_change_anothers_data():
    probe = Probe()
    owner, milk = probe.world.owner, probe.world.product
    # Even the shop's owner is only a neighbour outside the staff's pages.
    user, now = factories.user(is_staff=True, is_superuser=True), timezone.now()
    fields = plausible_fields(user, milk)
    terms = schedule.Terms(fields["slot"], address=user.household.addresses.get())
    schedule.save_standing(user.household, terms, now, {milk.pk: 1})
    guest, neighbour, at_home = Client(), browser(user), browser(owner)

    for url in (url for url in probe.urls if not url.is_staffs):
        is_owners = url.has_id and not rules.names_a_shared_row(url.path)
        # If the address does not name the owner's things, the body does.
        sent = fields if is_owners else fields | dict.fromkeys(["address", "order"], ID)
        for method in url.methods:
            seen = probe.send(guest, method, url, sent)
            is_open = rules.is_open_to_guests(method, url.path)
            probe.expect(is_open or seen.refused, "guest", method, url, seen)
            seen = probe.send(neighbour, method, url, sent)
            probe.expect(seen.status >= 300 or not is_owners, "neighbour", method, url, seen)
        if is_owners:
            # Or the refusals above would prove nothing.
            statuses = (probe.send(at_home, each, url, fields).status for each in url.methods)
            assert any(status not in (400, 404, 405) for status in statuses), url
    assert not probe.breaches, "\n".join(probe.breaches)


def test_the_probe_notices_a_view_that_forgets_whose_rows_they_are(monkeypatch):
    monkeypatch.setattr(AddressViewSet, "get_queryset", lambda view: Address.objects.all())
    probe, api = Probe(), factories.api_client(factories.user())
    [url] = [url for url in probe.urls if url.path == f"/api/v1/addresses/{ID}/"]
    assert probe.send(api, "GET", url).shows_secret
    assert probe.send(api, "PATCH", url, {"city": "Elsewhere"}).harmed


def test_no_role_can_exceed_its_job():
    assert set(ROLES) == set(rules.EVERY_ROLE)
    probe = Probe()
    # Permissions count for nothing without being staff.
    shopper = factories.user()
    shopper.user_permissions.set(Permission.objects.all())
    outsiders = {"guest": Client(), "shopper": browser(shopper)}

    @cache
    def staff(*roles):
        user = factories.user(is_staff=True)
        user.groups.set(Group.objects.filter(name__in=roles))
        return browser(user)

    for url in (url for url in probe.urls if url.is_staffs):
        for method in url.methods:
            allowed = rules.roles_for(method, url.path)
            tries = outsiders if url.is_api or method in ("GET", "POST") else {}
            if others := sorted(set(rules.EVERY_ROLE) - allowed):
                tries = tries | {f"staff as {others}": staff(*others)}
            elif None not in allowed:
                tries = tries | {"staff": staff()}
            for who, client in tries.items():
                seen = probe.send(client, method, url)
                probe.expect(seen.refused, who, method, url, seen)
        if untrusted := sorted(rules.roles_for("GET", url.path) - rules.TRUSTED - {None}):
            seen = probe.send(staff(*untrusted), "GET", url)
            probe.expect(True, untrusted, "GET", url, seen)
    assert not probe.breaches, "\n".join(probe.breaches)


def test_no_token_can_exceed_its_scopes(admin_user):
    probe = Probe()
    fields = plausible_fields(admin_user, probe.world.product)
    lacking = {scope: factories.api_client(admin_user, set(Scope) - {scope}) for scope in Scope}
    reader = factories.api_client(admin_user, [Scope.SHOP_READ, Scope.STAFF_READ])

    for url in probe.urls:
        for method in url.methods if url.is_api else ("GET",):
            if not url.is_api:
                # A page takes no token at all.
                if not rules.is_open_to_guests(method, url.path):
                    seen = probe.send(reader, method, url)
                    probe.expect(seen.refused, "token", method, url, seen)
            elif not rules.needs_no_scope(method, url.path):
                scope = needed_scope(url.path, method)
                seen = probe.send(lacking[scope], method, url, fields)
                probe.expect(seen.status == 403 and not seen.wrote, scope, method, url, seen)
                if method != "GET":
                    seen = probe.send(reader, method, url, fields)
                    probe.expect(not seen.wrote, "reader", method, url, seen)
    assert not probe.breaches, "\n".join(probe.breaches)

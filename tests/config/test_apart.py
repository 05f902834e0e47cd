"""Two machines, each with `larder web`, `worker` and `beat`, on one PostgreSQL and one Valkey."""

import http.client
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.cookies import SimpleCookie
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode
from uuid import uuid4

import psutil
import psycopg
import pytest
from celery import Celery

from config.waiting import wait_until
from shop.clients.throttling import CALLS
from tests.factories import PASSWORD
from tests.services import PATIENCE, Valkey, external_database, temporary_larder

SITE = "https://shop.example"
STOCK = """
import json
from django.db import transaction
from tests import factories, grocery
transaction.atomic(grocery.stock_and_fit)()
user = factories.user()
factories.product(sku="TEA")
factories.slot_pattern()
print(json.dumps([user.email, user.household_id, factories.address(user.household).pk]))
"""


@pytest.fixture(scope="module")
def shop(postgres):
    with ExitStack() as stack:
        machines = [stack.enter_context(temporary_larder()) for _ in range(2)]
        valkey = Valkey(machines[0].folder)
        valkey.start()
        stack.callback(valkey.kill)
        url = external_database(postgres, "apart")
        for machine in machines:
            machine.program = (sys.executable, Path(__file__).with_name("larder_with_probe.py"))
            machine.environment = {
                "DATABASE_URL": url,
                "CELERY_BROKER_URL": valkey.url,
                "LARDER_URL": SITE,
                "LARDER_SECRET_KEY": "0123456789abcdef" * 4,
                "LARDER_TRUSTED_PROXIES": "127.0.0.1",
                "LARDER_WEB_PROCESSES": "1",
            }
        email, household, address = json.loads(machines[0].python(STOCK))
        for machine in machines:
            with ThreadPoolExecutor() as together:
                starting = {
                    "web": together.submit(machine.web),
                    "worker": together.submit(machine.serve, "worker", until="Working"),
                    "beat": together.submit(machine.serve, "beat", until="Keeping"),
                }
            machine.services = {name: start.result() for name, start in starting.items()}
        yield SimpleNamespace(
            machines=machines,
            valkey=valkey,
            database=stack.enter_context(psycopg.connect(url, autocommit=True)),
            email=email,
            household=household,
            address=address,
        )


class Shopper:
    """A browser, as a TLS proxy on loopback presents it."""

    def __init__(self, forwarded_for="203.0.113.1"):
        self.forwarded_for = forwarded_for
        self.cookies = SimpleCookie()

    def ask(self, machine, method, path, body=None, content_type="application/json"):
        cookies = {name: cookie.value for name, cookie in self.cookies.items()}
        headers = {
            "Host": SITE.removeprefix("https://"),
            "Origin": SITE,
            "X-Forwarded-For": self.forwarded_for,
            "X-Forwarded-Proto": "https",
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies.get("csrftoken", ""),
            "Content-Type": content_type,
            "Idempotency-Key": str(uuid4()),
        }
        with closing(http.client.HTTPConnection("127.0.0.1", machine.port)) as web:
            web.request(method, path, body, headers)
            answer = web.getresponse()
            answer.body = answer.read()
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return answer

    def call(self, machine, method, path, **fields):
        answer = self.ask(machine, method, f"/api/v1{path}", json.dumps(fields) if fields else None)
        assert answer.status < 300, answer.body
        return json.loads(answer.body)


@pytest.fixture(scope="module")
def shopper(shop):
    """Signed in on the first machine only."""
    shopper, first = Shopper(), shop.machines[0]
    shopper.ask(first, "GET", "/accounts/login/")
    form = urlencode({"login": shop.email, "password": PASSWORD})
    shopper.ask(first, "POST", "/accounts/login/", form, "application/x-www-form-urlencoded")
    return shopper


def order_across_both(shop, shopper):
    first, second = shop.machines
    shopper.call(first, "PUT", "/cart/lines/TEA/", quantity=2)
    slots = shopper.call(second, "GET", "/slots/")
    slot = slots[-1]["key"]
    seen = shopper.call(second, "GET", f"/checkout/?slot={slot}")
    agreed = {name: seen[name] for name in ("cart_token", "total")}
    return shopper.call(first, "POST", "/orders/", slot=slot, address=shop.address, **agreed)


def confirmations(shop, order):
    assert wait_until(lambda: not shop.database.execute("SELECT FROM mail_mail").rowcount, PATIENCE)
    letters = (path for machine in shop.machines for path in (machine.home / "mail").iterdir())
    subject = re.compile(rf"^Subject: .*{order['number']}", re.MULTILINE)
    return sum(len(subject.findall(path.read_text())) for path in letters)


def hold_a_worker(shop):
    """Give its process id, and the file whose deletion ends its task."""
    mark = shop.machines[0].folder / "held"
    with Celery(set_as_current=False) as app, app.connection(shop.valkey.url) as broker:
        app.send_task("probe", [str(mark)], {"hold": True}, connection=broker, ignore_result=True)
    assert wait_until(mark.exists, PATIENCE)
    return int(mark.read_text()), mark


def test_an_order_made_across_both_is_confirmed_once_and_refits_the_household(shop, shopper):
    order = order_across_both(shop, shopper)

    assert order["total"] == "2.00"
    assert confirmations(shop, order) == 1
    refitted = """SELECT FROM recommender_storedhouseholdfit fit JOIN accounts_household household
        ON (household.id, household.revision) = (fit.household_id, fit.revision)
        WHERE household.id = %s AND household.revision > 0"""
    assert wait_until(lambda: shop.database.execute(refitted, [shop.household]).rowcount, PATIENCE)
    assert not any((machine.home / "postgres").exists() for machine in shop.machines)


def test_both_machines_work_and_their_logs_say_so(shop, shopper):
    def has_worked(machine):
        return "send_due_mail" in machine.log("worker").read_text()

    assert wait_until(lambda: all(map(has_worked, shop.machines)), PATIENCE)
    assert "203.0.113.1 POST /accounts/login/ 302" in shop.machines[0].log("web").read_text()


def test_browsers_are_held_to_https(shop, shopper):
    assert shopper.cookies["sessionid"]["secure"]
    page = shopper.ask(shop.machines[1], "GET", "/account/")
    assert (page.status, bool(page.headers["Strict-Transport-Security"])) == (200, True)


def test_a_limit_holds_across_both_and_follows_the_true_address(shop):
    def statuses(forwarded_for):
        guest = Shopper(forwarded_for)
        return [guest.ask(machine, "GET", "/api/v1/shop/").status for machine in shop.machines]

    shop.database.execute(
        "INSERT INTO core_tally (key, count, ends_at) VALUES (%s, %s, now() + '1 hour')",
        [f"{CALLS.name} 203.0.113.2", CALLS.limit - 1],
    )
    assert statuses("203.0.113.2") == [200, 429]
    assert statuses("198.51.100.1, 203.0.113.2") == [429, 429]
    assert statuses("203.0.113.3") == [200, 200]


def test_the_shop_sells_without_its_broker_and_catches_up_unaided(shop, shopper):
    _, mark = hold_a_worker(shop)
    shop.valkey.kill()
    mark.unlink()
    order = order_across_both(shop, shopper)
    assert [machine.get("/readyz").status for machine in shop.machines] == [200, 200]
    logs = [machine.log("worker") for machine in shop.machines]
    assert wait_until(lambda: any("Restarting it" in log.read_text() for log in logs), PATIENCE)
    shop.valkey.start()
    assert confirmations(shop, order) == 1


def test_a_machine_with_another_secret_key_is_refused_until_it_is_adopted(shop, larder):
    larder.environment = shop.machines[0].environment | {"LARDER_SECRET_KEY": ""}
    result = larder.run("worker", check=False)
    assert result.returncode == 1
    assert "LARDER_SECRET_KEY" in result.stderr
    larder.run("adopt_secret_key")
    assert "LARDER_SECRET_KEY" in shop.machines[0].run("beat", check=False).stderr


def test_sigterm_lets_the_task_in_hand_finish(shop):
    first, second = shop.machines
    for process in second.services.values():
        process.terminate()
    assert [process.wait(PATIENCE) for process in second.services.values()] == [0, 0, 0]
    assert second.processes() == []

    busy, mark = hold_a_worker(shop)
    worker = first.services["worker"]
    idle = {child.pid for child in psutil.Process(worker.pid).children()} - {busy}
    worker.terminate()
    assert wait_until(lambda: idle.isdisjoint(each.pid for each in first.processes()), PATIENCE)
    mark.unlink()
    assert worker.wait(PATIENCE) == 0
    assert re.search(r"Task probe\S+ succeeded", first.log("worker").read_text().splitlines()[-1])

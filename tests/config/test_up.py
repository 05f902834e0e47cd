"""`larder up`, as real processes."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest

from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until
from tests.services import PATIENCE, free_port, temporary_larder

CHECKOUT = Path(__file__).parents[2]
THE_ADMIN = "from django.contrib.auth import get_user_model; admin = get_user_model().objects.get()"


@pytest.fixture(scope="module")
def _shop():
    with temporary_larder() as larder:
        larder.program = (sys.executable, Path(__file__).with_name("larder_with_probe.py"))
        yield larder


@pytest.fixture
def shop(_shop):
    """One real shop for the whole module, started again if the previous test stopped it."""
    if not _shop.launcher or _shop.launcher.poll() is not None:
        _shop.up()
    return _shop


def send(shop, *probes):
    """Send probe tasks, each given as (name, queue, hold)."""
    shop.python(
        "from celery import current_app\n"
        f"for name, queue, hold in {probes}:\n"
        "    current_app.send_task('probe', [name], {'hold': hold}, queue=queue)"
    )


def worker_that_ran(shop, name):
    mark = shop.folder / name
    assert wait_until(mark.exists, PATIENCE)
    return int(mark.read_text())


def stylesheet_of(page):
    return re.search(r'href="(/static/[^"]+\.css)"', page.read().decode())[1]


def test_the_terminal_shows_the_address_and_a_password_that_works(shop):
    assert f"{shop.url}/admin/" in shop.output
    assert "warning" not in shop.output.lower()
    code = f"{THE_ADMIN}; print(admin.is_superuser, admin.check_password({shop.admin_password!r}))"
    assert shop.python(code) == "True True"


def test_only_loopback_is_served_and_errors_give_nothing_away(shop):
    listening = {
        tuple(link.laddr)
        for process in shop.processes()
        for link in process.net_connections()
        if link.status == psutil.CONN_LISTEN
    }
    assert listening == {("127.0.0.1", shop.port)}
    with pytest.raises(HTTPError, match="400") as refused:
        shop.get("/", Host="elsewhere.example")
    assert b"Traceback" not in refused.value.read()


def test_everything_in_the_data_folder_is_private(shop):
    shop.python("from django.core.mail import send_mail; send_mail('Hi', '', None, ['a@b.test'])")
    [letter] = (shop.home / "mail").iterdir()
    paths = [letter, *shop.home.iterdir(), *(shop.home / "logs").iterdir()]
    assert {"secret-key", "admin-password", "socket", "larder.log"} <= {p.name for p in paths}
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_static_files_are_compressed_and_cached_for_good(shop):
    response = shop.get(stylesheet_of(shop.get("/")), **{"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert "immutable" in response.headers["Cache-Control"]


def test_a_second_up_is_refused_and_leaves_the_first_running(shop):
    result = shop.run("up", "--port", free_port(), check=False)
    assert (result.returncode, result.stderr) == (
        1,
        f"The shop in {shop.home} is already running.\n",
    )
    assert shop.get("/healthz").status == 200


def test_a_long_bulk_task_does_not_hold_up_the_default_queue(shop):
    send(shop, ("fit", "bulk", True), ("refit", "bulk", False), ("mail", "celery", False))
    assert worker_that_ran(shop, "mail") != worker_that_ran(shop, "fit")
    (shop.folder / "fit").unlink()
    assert worker_that_ran(shop, "refit")


def test_requests_and_tasks_go_to_the_log_and_a_task_past_its_limit_fails(shop):
    request_id = shop.get("/").headers["X-Request-ID"]
    shop.python(
        "from celery import current_app as app\n"
        "app.send_task('overrun'); app.send_task('probe', ['logged'])"
    )
    log = shop.home / "logs/larder.log"
    next_task = re.compile(r"overrun.*probe\S+ succeeded in", re.DOTALL)
    assert wait_until(lambda: next_task.search(log.read_text()), PATIENCE)
    assert re.search(r"Task overrun\S+ raised unexpected: SoftTimeLimitExceeded", log.read_text())
    assert f"{request_id} 127.0.0.1 GET / 200" in log.read_text()
    assert request_id not in shop.output


def test_a_killed_worker_is_replaced_and_its_task_runs_again(shop):
    send(shop, ("doomed", "celery", True))
    worker = worker_that_ran(shop, "doomed")
    os.kill(worker, signal.SIGKILL)
    assert wait_until(lambda: worker_that_ran(shop, "doomed") != worker, PATIENCE)
    (shop.folder / "doomed").unlink()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_everything(shop, how):
    earlier = shop.output
    assert shop.stop(how) == 0
    assert shop.processes() == []
    assert "Traceback" not in shop.output.removeprefix(earlier)


@pytest.mark.parametrize("victims", ["launcher", "everything"])
def test_a_restart_after_kill_9_loses_nothing_and_leaves_no_strays(shop, victims):
    password = shop.admin_password
    send(shop, (victims, "celery", True))
    worker = worker_that_ran(shop, victims)
    for process in shop.processes() if victims == "everything" else [shop.launcher]:
        process.kill()
    shop.launcher.wait()

    shop.up()

    assert shop.admin_password == password
    assert wait_until(lambda: worker_that_ran(shop, victims) != worker, PATIENCE)
    (shop.folder / victims).unlink()
    shop.stop()
    assert shop.processes() == []


def test_the_database_does_not_outlive_a_killed_launcher(shop):
    shop.stop(signal.SIGKILL)
    assert wait_until(lambda: not shop.processes(), PATIENCE)


def test_a_killed_database_is_restarted_and_pages_and_tasks_go_on(shop):
    def serves():
        with suppress(HTTPError):
            return shop.get("/")

    send(shop, ("meanwhile", "celery", True))
    worker_that_ran(shop, "meanwhile")
    Cluster(Home(shop.home)).server().kill()
    assert wait_until(lambda: "The database has stopped" in shop.output, PATIENCE)
    assert wait_until(serves, PATIENCE)
    send(shop, ("afterwards", "celery", False))

    def has_moved_on():
        (shop.folder / "meanwhile").unlink(missing_ok=True)  # it may run twice
        return (shop.folder / "afterwards").exists()

    assert wait_until(has_moved_on, PATIENCE)


def test_up_migrates_an_old_schema_after_a_dump_and_forgets_a_changed_password(shop):
    shop.python(f"{THE_ADMIN}; admin.set_password('one of my own'); admin.save()")
    shop.stop()
    shop.run("migrate", "sessions", "zero")

    shop.up()

    assert str(max((shop.home / "dumps").iterdir())) in shop.output
    shop.run("clearsessions")
    assert "larder changepassword admin@localhost" in shop.output
    assert not (shop.home / "admin-password").exists()


def test_the_demo_never_enters_a_real_shop(shop):
    shop.stop()
    result = shop.run("up", "--demo", "--port", shop.port, check=False)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    code = "from shop.core.models import Shop; print(Shop.objects.current().is_demo)"
    assert shop.python(code) == "False"


def test_ctrl_c_stops_the_demos_build_and_a_demo_never_runs_as_a_real_shop(larder):
    larder.up("--demo", until="Setting up")
    launcher = psutil.Process(larder.launcher.pid)
    assert wait_until(lambda: len(launcher.children()) > 2, PATIENCE)  # the database and its heir
    assert larder.stop() == 0
    assert larder.processes() == []
    assert "Traceback" not in larder.output

    larder.python(
        "from shop.core.models import Shop\n"
        "shop = Shop.objects.current(); shop.is_demo = True; shop.save()"
    )
    result = larder.run("up", "--port", larder.port, check=False)
    assert result.returncode == 1
    assert "holds the demo" in result.stderr


def test_the_wheel_serves_pages_and_static_files_outside_the_checkout(larder):
    uv = shutil.which("uv") or CHECKOUT / ".tools/bin/uv"
    venv = larder.folder / "venv"
    subprocess.run([uv, "build", "--wheel", "--out-dir", larder.folder, CHECKOUT], check=True)
    [wheel] = larder.folder.glob("*.whl")
    subprocess.run([uv, "venv", "--python", sys.executable, venv], check=True)
    subprocess.run([uv, "pip", "install", "--python", venv, wheel], check=True)
    larder.program = (venv / "bin/larder",)

    larder.up()

    assert larder.get(stylesheet_of(larder.get("/"))).status == 200
    assert larder.get("/admin/").status == 200

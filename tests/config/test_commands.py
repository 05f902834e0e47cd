"""Commands other than `up`, as real processes."""

import os
import signal
import socket

import psycopg
import pytest

from config.backups.shelf import DUMPS_KEPT
from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until
from tests.services import PATIENCE, external_database, free_port, temporary_larder

HOLD_THE_DATABASE = """
from django.db import connection
print("holding", flush=True)
input()
print(connection.cursor().execute("SELECT 6 * 7").fetchone()[0])
"""


@pytest.fixture(scope="module")
def shop():
    """A shop that has been set up, in an awkward place. Tests leave it as they found it."""
    with temporary_larder() as larder:
        name = "a shop's $HOME, in Köln " + "x" * 110
        larder.home = larder.folder / name
        larder.environment = {"LARDER_HOME": name}
        larder.first_run = larder.run("shell", "--no-imports", "--command", "print('result')")
        yield larder


def hold_the_database(larder):
    process = larder.start("shell", "--no-imports", "--command", HOLD_THE_DATABASE)
    assert process.stdout.readline() == "holding\n", process.stderr.read()
    return process


def refusal(result):
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


def test_any_command_sets_up_a_new_folder_and_keeps_its_output_clean(shop):
    assert shop.first_run.stdout == "result\n"
    assert "Setting up" in shop.first_run.stderr
    assert shop.processes() == []


def test_the_database_is_durable_unicode_and_off_the_network(shop):
    query = """SELECT current_setting('fsync'), current_setting('listen_addresses'), upper('é'),
        'é' < 'f'"""
    code = f"from django.db import connection as c; print(c.cursor().execute({query!r}).fetchone())"
    assert shop.python(code) == "('on', '', 'É', True)"


def test_the_last_command_to_finish_stops_the_database(shop):
    first = hold_the_database(shop)
    second = hold_the_database(shop)
    assert first.communicate("\n")[0] == "42\n"
    assert second.communicate("\n")[0] == "42\n"
    assert shop.processes() == []


def test_a_terminated_command_stops_the_database(shop):
    command = hold_the_database(shop)
    command.terminate()
    assert command.wait() == 128 + signal.SIGTERM
    assert shop.processes() == []


def test_an_old_schema_is_refused_until_it_is_dumped_and_migrated(shop):
    shop.run("migrate", "sessions", "zero")
    assert "larder migrate" in refusal(shop.run("clearsessions", check=False))

    dumps = shop.home / "dumps"
    for day in range(1, 10):
        (dumps / f"2001-01-0{day}T000000.000000Z-1.dump").touch()
    report = shop.run("migrate").stderr
    newest = max(dumps.iterdir())
    assert str(newest) in report
    assert len(list(dumps.iterdir())) == DUMPS_KEPT
    assert newest.stat().st_mode & 0o077 == 0
    assert b"django_migrations" in newest.read_bytes()
    assert b"django_session" not in newest.read_bytes()
    shop.run("clearsessions")


def test_a_newer_schema_is_refused(shop):
    cluster = Cluster(Home(shop.home))
    with (
        cluster.in_use(),
        psycopg.connect(cluster.conninfo, autocommit=True) as database,
    ):
        database.execute("INSERT INTO django_migrations VALUES (0, 'core', '9999_future', now())")
        results = [shop.run(name, check=False) for name in ("clearsessions", "migrate")]
        database.execute("DELETE FROM django_migrations WHERE id = 0")
    for result in results:
        assert "newer version" in refusal(result)


def test_two_commands_finish_a_setup_that_was_killed_twice(larder):
    for stage in ("postgres.unfinished/global", "socket"):
        command = larder.start("clearsessions")
        assert wait_until((larder.home / stage).exists, PATIENCE)
        if stage == "socket":
            wait_for_the_first_migration(larder)
        command.kill()
        command.wait()

    commands = [larder.start("clearsessions") for _ in range(2)]
    reports = [command.communicate()[1] for command in commands]
    assert [command.returncode for command in commands] == [0, 0], reports
    assert "".join(reports).count("Setting up") == 1
    assert larder.processes() == []


def wait_for_the_first_migration(larder):
    def has_begun():
        try:
            with psycopg.connect(Cluster(Home(larder.home)).conninfo) as database:
                return database.execute("SELECT FROM django_migrations").rowcount
        except psycopg.Error:
            return False

    assert wait_until(has_begun, PATIENCE)


@pytest.mark.parametrize(
    "arguments", ["--help", "--version", "migrate --help", "makemigrations --check --dry-run"]
)
def test_commands_about_the_source_create_no_shop(larder, arguments):
    result = larder.run(*arguments.split())
    assert result.stdout
    assert result.stderr == ""
    assert not larder.home.exists()


def test_an_https_shop_passes_the_deployment_checks_and_must_name_its_proxy(larder):
    larder.environment = {"LARDER_URL": "https://shop.example"}
    result = larder.run("check", "--deploy")
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr
    assert "LARDER_TRUSTED_PROXIES" in refusal(larder.run("web", check=False))


def test_an_unusable_folder_gets_one_line(larder):
    larder.home.touch()
    assert "LARDER_HOME" in refusal(larder.run("migrate", check=False))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root runs the database as another user")
def test_a_folder_that_the_database_cannot_reach_gets_one_line_and_is_not_loosened(larder):
    larder.folder.chmod(0o700)
    assert "LARDER_HOME" in refusal(larder.run("migrate", check=False))
    assert larder.folder.stat().st_mode & 0o077 == 0


def test_database_url_replaces_the_embedded_database_and_holds_the_queues(larder, postgres):
    larder.environment = {"DATABASE_URL": external_database(postgres, "my shop")}

    larder.python("from celery import current_app; current_app.send_task('probe', queue='bulk')")

    with psycopg.connect(postgres.conninfo, dbname="my shop") as database:
        assert database.execute("SELECT FROM pgmq.q_bulk").rowcount == 1
    assert not (larder.home / "postgres").exists()


def test_sending_a_task_with_the_broker_down_raises_instead_of_waiting(shop):
    shop.environment["CELERY_BROKER_URL"] = f"amqp://127.0.0.1:{free_port()}"
    code = "from celery import current_app; current_app.send_task('probe')"
    sent = shop.run("shell", "--command", code, check=False)
    started = shop.run("worker", check=False)
    del shop.environment["CELERY_BROKER_URL"]
    assert "kombu.exceptions.OperationalError" in sent.stderr
    assert "Cannot reach the broker" in refusal(started)


def test_a_database_that_is_down_gets_one_line(larder):
    larder.environment = {"DATABASE_URL": f"postgres://larder@127.0.0.1:{free_port()}/larder"}
    assert "Cannot reach the database" in refusal(larder.run("migrate", check=False))


def test_a_busy_port_gets_one_line_before_any_slow_work(larder):
    with socket.create_server(("127.0.0.1", larder.port)):
        result = larder.run("up", "--port", larder.port, check=False)
    assert f"port {larder.port}" in refusal(result)
    assert not (larder.home / "postgres").exists()

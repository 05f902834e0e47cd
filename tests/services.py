"""A pytest plugin: throwaway PostgreSQL and Valkey, Chromium, and real `larder` processes."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
import psycopg
import pytest
from django.conf import settings
from psycopg import sql

from config import conda
from config.database import disconnect
from config.files import locked
from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until

LARDER = (str(Path(sys.executable).with_name("larder")),)
VALKEY_VERSION = 9
PATIENCE = 240  # seconds; only a hang should ever reach it
# A developer's own shop must stay out of the tests' reach.
SHOP_VARIABLES = ("LARDER_", "DATABASE_URL", "CELERY_", "EMAIL_URL", "DJANGO_")


def pytest_configure():
    os.environ["CELERY_BROKER_URL"] = "memory://"  # Celery prefers it to the setting


@contextmanager
def reachable_folder():
    """Like `tmp_path`, whose private parents the database's user cannot pass when we are root."""
    with tempfile.TemporaryDirectory(prefix="larder-test-") as folder:
        path = Path(folder).resolve()
        path.chmod(0o711)
        yield path


@pytest.fixture(scope="session")
def postgres():
    with reachable_folder() as folder:
        home = Home(folder)
        home.prepare()
        cluster = Cluster(home, durable=False)
        with cluster.in_use():
            yield cluster


def external_database(postgres, name):
    """Make an empty database on the tests' server, and give its DATABASE_URL."""
    with psycopg.connect(postgres.conninfo, autocommit=True) as server:
        server.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
    return f"postgres://larder@{quote(str(postgres.socket_folder), safe='')}:5432/{quote(name)}"


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres):
    disconnect()
    options = {"pool": {"min_size": 1, "max_size": 60}}
    settings.DATABASES["default"].update(postgres.address, PASSWORD="", OPTIONS=options)


@pytest.fixture(scope="session", autouse=True)
def _temporary_media(tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("media")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    """The machine's Chromium if there is one, else Playwright's own."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return browser_type_launch_args | {"executable_path": chromium, "args": offline}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Valkey:
    """A real broker that keeps nothing on disk: the machine's, or else conda-forge's."""

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        program = (
            shutil.which("valkey-server")
            or shutil.which("redis-server")
            or conda.fetch("valkey-server", VALKEY_VERSION) / "valkey-server"
        )
        log = self.folder / "valkey.log"
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        with log.open("w") as output:
            self.process = subprocess.Popen([program, *options], cwd=self.folder, stdout=output)
        await_output(self.process, log, "Ready to accept connections")

    def kill(self):
        self.process.kill()
        self.process.wait()


def await_output(process, log, text):
    wait_until(lambda: text in log.read_text() or process.poll() is not None, PATIENCE)
    assert text in log.read_text(), log.read_text()


class CollectedStatic:
    """Compressing the static files takes seconds, so shops start with an earlier shop's."""

    NAMES = ("collected-static", "collected-static.sources")

    def __init__(self):
        self._kept = None

    @contextmanager
    def shared_with(self, home):
        if self._kept and not (home / self.NAMES[0]).exists():
            home.mkdir(mode=0o700, exist_ok=True)
            self._copy(Path(self._kept.name), home)
        yield
        if not self._kept and all((home / name).exists() for name in self.NAMES):
            self._kept = tempfile.TemporaryDirectory(prefix="larder-static-")
            self._copy(home, self._kept.name)

    def _copy(self, source, target):
        subprocess.run(["cp", "-a", *(source / name for name in self.NAMES), target], check=True)


_static = CollectedStatic()


class Larder:
    """Real `larder` commands on one data folder, with their output kept in `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.program = LARDER
        self.environment = {}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.launcher = None
        self._started = []

    def start(self, *arguments, **options):
        """Start a command and return its process at once."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(SHOP_VARIABLES)}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*self.program, *map(str, arguments)],
            env=inherited | {"LARDER_HOME": str(self.home)} | self.environment,
            cwd=self.folder,
            text=True,
            start_new_session=True,
            **pipes | options,
        )
        self._started.append(process)
        return process

    def run(self, *arguments, check=True):
        """Run a command to its end; give its `returncode`, `stdout` and `stderr`."""
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert not (check and process.returncode), stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def python(self, code):
        """Run code in the shop's shell, and give what it prints."""
        return self.run("shell", "--no-imports", "--command", code).stdout.strip()

    def up(self, *arguments, until="Ctrl-C"):
        """Start `larder up`, and wait for it to say that the shop is running."""
        with _static.shared_with(self.home):
            self.launcher = self.serve("up", "--port", self.port, *arguments, until=until)
        return self

    def web(self):
        with _static.shared_with(self.home):
            return self.serve("web", "--port", self.port, until="Serving")

    def serve(self, command, *arguments, until):
        """Start a long-lived command, and give its process once it has printed `until`."""
        with self.log(command).open("w") as log:
            process = self.start(command, *arguments, stdin=None, stdout=log, stderr=log)
        await_output(process, self.log(command), until)
        return process

    def log(self, command):
        return self.folder / f"{command}.log"

    def stop(self, how=signal.SIGINT):
        """Signal `larder up`'s process group, as a terminal does, and give its exit status."""
        os.killpg(self.launcher.pid, how)
        return self.launcher.wait(PATIENCE)

    @property
    def output(self):
        """All that the latest `larder up` has printed."""
        return self.log("up").read_text()

    @property
    def admin_password(self):
        return re.search(r"password: (\S+)", self.output)[1]

    def get(self, path, **headers):
        request = urllib.request.Request(self.url + path, headers=headers)
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)

    def processes(self):
        """Every live process that works in our folder: commands, their children, the database."""
        return [
            process
            for process in psutil.process_iter(["cwd"])
            if Path(process.info["cwd"] or "/").is_relative_to(self.folder)
        ]

    def close(self):
        for process in self._started:
            process.terminate()
        for process in self._started:
            with process:  # closes its pipes, and waits
                pass
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()


@contextmanager
def temporary_larder():
    """A `Larder` on a new folder and a free port. Use it for a fixture of any scope."""
    with reachable_folder() as folder:
        larder = Larder(folder)
        try:
            yield larder
        finally:
            larder.close()


@pytest.fixture
def larder():
    with temporary_larder() as larder:
        yield larder


def copy_home(source, target):
    """With its owners: under root, the database's files belong to another user."""
    subprocess.run(["cp", "-a", source, target], check=True)


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory, worker_id):
    """The demo's data folder, to be copied. The first worker to ask builds it for all."""
    own = tmp_path_factory.getbasetemp()
    built = (own if worker_id == "master" else own.parent) / "demo"
    with locked(built.with_suffix(".lock")):
        if not built.exists():
            with temporary_larder() as larder:
                larder.run("load_demo")
                copy_home(larder.home, built)
    return built

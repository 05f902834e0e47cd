"""A cluster that runs for as long as any command is using it."""

import fcntl
import hashlib
import os
import shutil
import signal
import stat
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import IO

import psutil
from psycopg import pq
from psycopg.conninfo import make_conninfo

from config.errors import StartError, first_line
from config.files import locked, make_private_folder, try_lock
from config.home import Home
from config.interrupts import uninterrupted
from config.postgres.account import Account
from config.postgres.binaries import OLDEST_VERSION, find_binaries
from config.terminal import note
from config.waiting import wait_until

NAME = "larder"  # of the database and of its owner
PORT = 5432  # only names the socket: nothing listens on TCP
SOCKET_NAME = f".s.PGSQL.{PORT}"
LONGEST_SOCKET_PATH = 103  # bytes, on macOS; Linux allows 107
PATIENCE = 300  # seconds to start or stop: recovery after a crash replays the log


class Cluster:
    def __init__(
        self, home: Home, *, durable: bool = True, oldest_version: int = OLDEST_VERSION
    ) -> None:
        self.home = home
        self.durable = durable
        self.oldest_version = oldest_version  # of PostgreSQL, should the cluster be created
        self.folder = home.path / "postgres"
        self.log = home.logs / "postgres.log"
        self.socket_folder = _socket_folder(home.path)
        self._door = home.locks / "postgres-door"
        self._users = home.locks / "postgres-users"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def address(self) -> dict[str, str]:
        """How to connect, in the keys of Django's DATABASES."""
        return {"HOST": str(self.socket_folder), "PORT": str(PORT), "NAME": NAME, "USER": NAME}

    @property
    def conninfo(self) -> str:
        return make_conninfo(host=str(self.socket_folder), port=PORT, user=NAME, dbname=NAME)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Create and start the cluster if need be; afterwards stop it, unless others use it.

        Each user holds a shared lock on one file, so whoever can lock it alone is the last.
        Users come and go one at a time, through the door.
        """
        with self._users.open("a") as users:
            try:
                with locked(self._door) as door_lock:
                    fcntl.flock(users, fcntl.LOCK_SH)
                    if not self.folder.exists():
                        self._create(door_lock)
                    self._start()
                yield
            finally:
                with uninterrupted():
                    fcntl.flock(users, fcntl.LOCK_UN)
                    self.stop_if_unused()

    def restart(self) -> None:
        """Start a server that has died while it was in use."""
        with locked(self._door):
            self._start()

    def stop_if_unused(self) -> bool:
        with locked(self._door), self._users.open("a") as users:
            if is_unused := try_lock(users):
                self._stop()
            return is_unused

    @property
    def created_at(self) -> datetime:
        return datetime.fromtimestamp((self.folder / "PG_VERSION").stat().st_mtime, UTC)

    def server(self) -> psutil.Process | None:
        """The running server. After a crash, the pid file may name a stranger or a zombie."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int(first_line((self.folder / "postmaster.pid").read_text())))
            if str(self.folder) in process.cmdline():
                return process
        return None

    @cached_property
    def _account(self) -> Account:
        return Account.for_cluster(self.folder)

    def _let_account_in(self) -> None:
        if self._account == Account.current():
            return
        if not self._account.can_enter(self.home.path.parent):
            raise StartError(
                f"Cannot use {self.home.path} as the data folder: PostgreSQL does not run as "
                "root, and no other user can reach it. Set LARDER_HOME to another."
            )
        # Leave to pass through, not to list; everything inside is private in its own right.
        self.home.path.chmod(self.home.path.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)

    def _create(self, door_lock: IO[str]) -> None:
        """Build the cluster aside and move it into place, so that half a cluster never counts."""
        self._let_account_in()
        binaries = find_binaries(self._account, oldest=self.oldest_version)
        note(f"Creating a database in {self.home.path}")
        draft = self.folder.with_suffix(".unfinished")
        shutil.rmtree(draft, ignore_errors=True)
        make_private_folder(draft, self._account.uid)
        os.chown(draft, -1, self._account.gid)

        def run(program: str, *arguments: str, script: str = "") -> None:
            # The program shares the lock: if we are killed, the next command waits for it.
            result = self._account.run(
                binaries / program, *arguments, input=script, pass_fds=[door_lock.fileno()]
            )
            if result.returncode:
                raise StartError(f"Could not create the database: {first_line(result.stderr)}")

        run(
            "initdb",
            f"--pgdata={draft}",
            f"--username={NAME}",
            "--auth-local=trust",  # the socket's folder keeps other users out
            "--auth-host=reject",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=icu",
            "--icu-locale=und",
            *([] if self.durable else ["--no-sync"]),
        )
        run("postgres", "--single", "-D", str(draft), "postgres", script=f"CREATE DATABASE {NAME}")
        draft.rename(self.folder)

    def _start(self) -> None:
        # A server left by a killed command may be on its way up, or down.
        wait_until(lambda: self._answers() or not self.server(), PATIENCE)
        if self._answers():
            return
        if not self.server():
            if self._child:
                self._child.poll()  # reaps it
            child = self._child = self._launch()
            wait_until(lambda: self._answers() or child.poll() is not None, PATIENCE)
        if not self._answers():
            raise StartError(f"The database did not start. See {self.log}")

    def _launch(self) -> subprocess.Popen[bytes]:
        self._let_account_in()
        binaries = find_binaries(self._account, int((self.folder / "PG_VERSION").read_text()))
        make_private_folder(self.socket_folder, self._account.uid)
        # No server is running, so these are stale; PostgreSQL would trust a reused process id.
        (self.folder / "postmaster.pid").unlink(missing_ok=True)
        (self.socket_folder / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
        settings = {
            "listen_addresses": "",
            "port": PORT,
            "unix_socket_directories": self.socket_folder,
            "unix_socket_permissions": "0700",
            "fsync": self.durable,
            "jit": False,  # compiling a staff page's query takes longer than running it
            "log_checkpoints": False,
            "log_error_verbosity": "terse",  # these two keep customers' data out of the log
            "log_min_error_statement": "panic",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        with self.log.open("ab") as log:
            return subprocess.Popen(
                [binaries / "postgres", "-D", self.folder, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C in one command must not reach a shared server
                **self._account.process_options,
            )

    def _answers(self) -> bool:
        return pq.PGconn.ping(self.conninfo.encode()) == pq.Ping.OK

    def _stop(self) -> None:
        if self._child:  # perhaps so new that it has written no pid file
            self._child.send_signal(signal.SIGINT)  # PostgreSQL's "fast shutdown"
            self._child.wait()
        if server := self.server():
            with suppress(psutil.NoSuchProcess):
                server.send_signal(signal.SIGINT)
                wait_until(lambda: server.status() == psutil.STATUS_ZOMBIE, PATIENCE)
        with suppress(OSError):
            self.socket_folder.rmdir()


def _socket_folder(home: Path) -> Path:
    """A folder in the data folder, unless its path is too long or reads as a list of hosts."""
    folder = home / "socket"
    if len(bytes(folder / SOCKET_NAME)) <= LONGEST_SOCKET_PATH and "," not in str(folder):
        return folder
    # Not $TMPDIR: every command must come to the same, short, path.
    return Path("/tmp") / f"larder-{hashlib.sha256(bytes(home)).hexdigest()[:16]}"

"""The commands that start, stop or replace what Django's own commands take for granted."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from inspect import getdoc
from pathlib import Path

from config import environment
from config.backups.restoring import restore as restore_shop
from config.backups.saving import back_up
from config.celery import QUEUES
from config.database import running_database
from config.home import Home
from config.interrupts import Terminated
from config.launcher import apart
from config.launcher.up import up as run_whole_shop
from config.secret_key import adopt_key
from config.terminal import note

Command = Callable[[ArgumentParser, list[str]], None]


def up(parser: ArgumentParser, arguments: list[str]) -> None:
    """Run the shop until Ctrl-C: database, workers, scheduler and web server."""
    parser.add_argument("--demo", action="store_true", help="run the demo shop, building it once")
    parser.add_argument(
        "--port", type=_port, default=environment.DEFAULT_PORT, help="default: %(default)s"
    )
    options = parser.parse_args(arguments)
    _default_address(options.port)
    with _service("config.settings.up", demo=options.demo) as home:
        run_whole_shop(home, port=options.port, demo=options.demo)


def web(parser: ArgumentParser, arguments: list[str]) -> None:
    """Run only the web server, on LARDER_BIND."""
    parser.add_argument("--port", type=_port, help="replaces the port of LARDER_BIND")
    options = parser.parse_args(arguments)
    host, port = environment.parse_bind(os.environ.get("LARDER_BIND") or environment.DEFAULT_BIND)
    port = options.port or port
    _default_address(port)
    with _service("config.settings.serving") as home:
        apart.web(home, host=host, port=port)


def worker(parser: ArgumentParser, arguments: list[str]) -> None:
    """Run only the workers, for the queues in LARDER_QUEUES."""
    parser.parse_args(arguments)
    queues = environment.parse_queues(os.environ.get("LARDER_QUEUES", ""), QUEUES)
    with _service("config.settings.serving") as home:
        apart.worker(home, queues=queues)


def beat(parser: ArgumentParser, arguments: list[str]) -> None:
    """Run only the scheduler."""
    parser.parse_args(arguments)
    with _service("config.settings.serving") as home:
        apart.beat(home)


def backup(parser: ArgumentParser, arguments: list[str]) -> None:
    """Back up the database and the photos now, and print the backup's folder."""
    parser.parse_args(arguments)
    with running_database(home := entered_home()):
        sys.stdout.write(f"{back_up(home).path}\n")


def restore(parser: ArgumentParser, arguments: list[str]) -> None:
    """Restore a backup into a new data folder."""
    parser.add_argument("source", type=Path, help="a backup's folder, or a file from dumps/")
    parser.add_argument(
        "--replace", action="store_true", help="back up the shop that is here, then replace it"
    )
    options = parser.parse_args(arguments)
    restore_shop(home := entered_home(), options.source.absolute(), replace=options.replace)
    note(f"Restored into {home.path}. Next, run `larder up` or `larder migrate`.")


def adopt_secret_key(parser: ArgumentParser, arguments: list[str]) -> None:
    """Make this machine's secret key the one that all machines must have."""
    parser.parse_args(arguments)
    with running_database(entered_home()):
        adopt_key()
    note("Restart every machine with this key. Everybody will have to sign in again.")


COMMANDS: dict[str, Command] = {
    command.__name__: command
    for command in (up, web, worker, beat, backup, restore, adopt_secret_key)
}


def run(name: str, arguments: list[str]) -> None:
    command = COMMANDS[name]
    command(ArgumentParser(prog=f"larder {name}", description=getdoc(command)), arguments)


def entered_home(*, demo: bool = False) -> Home:
    home = Home.from_environment(demo=demo)
    os.environ["LARDER_HOME"] = str(home.path)
    os.umask(0o077)  # mail, logs and exports are about customers
    home.prepare()
    return home


@contextmanager
def _service(settings_module: str, *, demo: bool = False) -> Iterator[Home]:
    os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
    home = entered_home(demo=demo)
    with suppress(KeyboardInterrupt, Terminated):  # the usual way to stop
        yield home


def _default_address(port: int) -> None:
    os.environ["LARDER_URL"] = os.environ.get("LARDER_URL") or environment.local_url(port)


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)

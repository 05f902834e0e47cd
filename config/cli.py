"""The `larder` command: `up`, and Django's management commands with their database running."""

import argparse
import os
import signal
import sys
from contextlib import suppress

import django
from django.conf import settings
from django.core.management import CommandError, ManagementUtility, get_commands

from config import schema, usage
from config.database import running_database
from config.environment import DEFAULT_PORT, local_url
from config.errors import StartError
from config.home import Home
from config.interrupts import Terminated, raise_on_stop_signals
from config.launcher.up import up

# These work on the source, so they neither need a shop nor create one.
SOURCE_COMMANDS = frozenset(
    {"check", "compilemessages", "diffsettings", "findstatic", "help", "makemessages"}
    | {"makemigrations", "optimizemigration", "spectacular", "squashmigrations", "startapp"}
)
BLAS_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))  # the cores are shared out by process
    raise_on_stop_signals()
    try:
        _dispatch(sys.argv[1:])
    except (StartError, CommandError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _dispatch(arguments: list[str]) -> None:
    match arguments:
        case [] | ["help" | "--help" | "-h"]:
            sys.stdout.write(usage.overview())
        case ["version" | "--version"]:
            sys.stdout.write(usage.version_line())
        case ["help", "up"]:
            _up(["--help"])
        case ["up", *options]:
            _up(options)
        case [name, *options] if name in SOURCE_COMMANDS or {"--help", "-h"} & set(options):
            _run_without_shop(arguments)
        case _:
            _run_on_shop(arguments)


def _up(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="larder up", description=usage.UP)
    parser.add_argument("--demo", action="store_true", help="run the demo shop, building it once")
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, help="default: %(default)s")
    options = parser.parse_args(arguments)

    home = Home.from_environment(demo=options.demo)
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings.serving"
    os.environ["LARDER_HOME"] = str(home.path)
    os.environ["LARDER_URL"] = os.environ.get("LARDER_URL") or local_url(options.port)
    _enter(home)
    with suppress(KeyboardInterrupt, Terminated):  # the usual way to stop
        up(home, port=options.port, demo=options.demo)


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError("must be a number from 1 to 65535")
    return int(text)


def _run_on_shop(arguments: list[str]) -> None:
    home = Home.from_environment()
    _enter(home)
    django.setup()
    name = arguments[0]
    if name not in get_commands():
        raise StartError(f"Unknown command {name!r}. `larder --help` lists the commands.")
    with running_database(home):
        if name == "migrate":
            with schema.migrating(home):
                _execute(arguments)
        else:
            schema.require_current()
            _execute(arguments)


def _run_without_shop(arguments: list[str]) -> None:
    settings.DATABASE_ROUTERS = [_NoDatabase()]
    _execute(arguments)


class _NoDatabase:
    """A router that spares `makemigrations` its look at a database's history."""

    def allow_migrate(self, *_: object, **__: object) -> bool:
        return False


def _enter(home: Home) -> None:
    os.umask(0o077)  # mail, logs and exports are about customers
    home.prepare()


def _execute(arguments: list[str]) -> None:
    ManagementUtility(["larder", *arguments]).execute()

"""The `larder` command: Larder's own commands, and Django's with their database running."""

import gc
import os
import signal
import sys

import django
from django.conf import settings
from django.core.management import CommandError, ManagementUtility, get_commands

from config import commands, schema, usage
from config.database import running_database
from config.errors import StartError
from config.interrupts import raise_on_stop_signals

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
        case ["help", name] if name in commands.COMMANDS:
            commands.run(name, ["--help"])
        case [name, *options] if name in commands.COMMANDS:
            commands.run(name, options)
        case [name, *options] if name in SOURCE_COMMANDS or {"--help", "-h"} & set(options):
            _run_without_shop(arguments)
        case _:
            _run_on_shop(arguments)


def _run_on_shop(arguments: list[str]) -> None:
    home = commands.entered_home()
    # Loading makes no garbage, and looking for some takes a tenth of a short command's time.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()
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


def _execute(arguments: list[str]) -> None:
    ManagementUtility(["larder", *arguments]).execute()

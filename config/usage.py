"""What `larder --help` and `larder --version` print."""

from importlib.metadata import version

import django
from django.core.management import get_commands, load_command_class

from config.commands import COMMANDS
from config.errors import first_line

OWN_PACKAGES = ("shop", "recommender", "navigation", "evaluation", "demo")
HOUSEKEEPING = {
    "changepassword": "Set a user's password.",
    "createsuperuser": "Add an administrator.",
    "migrate": "Dump the database, then bring it up to this version of Larder.",
}


def overview() -> str:
    django.setup()
    own = {
        name: first_line(load_command_class(app, name).help)
        for name, app in sorted(get_commands().items())
        if app.partition(".")[0] in OWN_PACKAGES
    }
    commands = (
        {name: first_line(run.__doc__) for name, run in COMMANDS.items()} | own | HOUSEKEEPING
    )
    width = max(map(len, commands))
    table = "".join(f"  {name:{width}}  {summary}\n" for name, summary in commands.items())
    return (
        f"usage: larder COMMAND [OPTIONS]\n\n{table}\n"
        "`larder COMMAND --help` explains one. Django's other commands work too:\n"
        "`larder help --commands` lists them. LARDER_HOME chooses the data folder.\n"
    )


def version_line() -> str:
    return f"larder {version('larder')}\n"

"""What `larder up` adds: the log goes to a file, and only trouble to the terminal."""

import logging

from config.home import Home
from config.settings.runtime import LOGGING
from config.settings.serving import *  # noqa: F403

logging.raiseExceptions = False  # or a full disk prints a traceback for each line

_terminal = LOGGING["handlers"]["terminal"]
LOGGING["handlers"] = {
    "terminal": _terminal | {"level": "WARNING"},
    "file": _terminal
    | {"class": "logging.FileHandler", "filename": Home.from_environment().logs / "larder.log"},
}
LOGGING["root"]["handlers"] = ["terminal", "file"]

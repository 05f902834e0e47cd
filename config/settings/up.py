"""What `larder up` adds: the log goes to a file, and only trouble to the terminal."""

from config.home import Home
from config.settings.runtime import LOGGING
from config.settings.serving import *  # noqa: F403

_terminal = LOGGING["handlers"]["terminal"]
LOGGING["handlers"] = {
    "terminal": _terminal | {"level": "WARNING"},
    "file": _terminal
    | {"class": "logging.FileHandler", "filename": Home.from_environment().logs / "larder.log"},
}
LOGGING["root"]["handlers"] = ["terminal", "file"]

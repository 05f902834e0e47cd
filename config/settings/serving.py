"""What `larder up` adds to the settings: collected static files, and a log file."""

from django.conf import global_settings

from config.home import Home
from config.settings import *  # noqa: F403
from config.settings.runtime import LOGGING

_home = Home.from_environment()

STATIC_ROOT = _home.static
STORAGES = global_settings.STORAGES | {
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}
}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = False

LOGGING["handlers"]["file"] = {
    "class": "logging.handlers.WatchedFileHandler",
    "filename": _home.logs / "larder.log",
    "filters": ["request"],
    "formatter": "dated",
    "level": "WARNING",
}
LOGGING["root"]["handlers"].append("file")

"""What the long-lived commands add to the settings: collected static files, and a fuller log."""

from django.conf import global_settings

from config.home import Home
from config.settings import *  # noqa: F403
from config.settings.runtime import LOGGING

STATIC_ROOT = Home.from_environment().static
STORAGES = global_settings.STORAGES | {
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}
}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = False

LOGGING["loggers"] |= {name: {"level": "INFO"} for name in ("larder", "celery.app.trace")}

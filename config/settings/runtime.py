"""Where the shop runs: everything that comes from the data folder or the environment.

Loading this creates nothing. The command line prepares the data folder beforehand.
"""

import os
from typing import Any

from config import environment
from config.celery import DATABASE_BROKER, TASK_SECONDS
from config.home import Home
from config.postgres.cluster import Cluster

_home = Home.from_environment()

DATA_DIR = _home.path
MEDIA_ROOT = _home.media
BACKUP_DIR = _home.backups
LATEST_BACKUP = "config.backups.shelf.latest_taken"  # how the go-live checklist reads that folder
ADMIN_PASSWORD_FILE = _home.admin_password
_key = os.environ.get("LARDER_SECRET_KEY")
SECRET_KEY = environment.parse_secret_key(_key) if _key else _home.read_secret_key()
DEBUG = False

WEB_PROCESSES = environment.number("LARDER_WEB_PROCESSES", 2)
WORKER_PROCESSES = environment.number("LARDER_WORKER_PROCESSES", 1)  # for each queue

# Address

_site = environment.parse_site(
    os.environ.get("LARDER_URL") or environment.local_url(environment.DEFAULT_PORT)
)
SITE_URL = f"{_site.scheme}://{_site.netloc}"
ALLOWED_HOSTS = sorted({"127.0.0.1", "localhost", "[::1]", str(_site.hostname)})
CSRF_TRUSTED_ORIGINS = [SITE_URL]
TRUSTED_PROXIES = environment.parse_networks(os.environ.get("LARDER_TRUSTED_PROXIES", ""))
if _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = environment.number("LARDER_HSTS_SECONDS", 365 * 24 * 3600, least=0)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Database

DATABASE_URL = os.environ.get("DATABASE_URL", "")
_database: dict[str, Any] = (
    environment.parse_database(DATABASE_URL) if DATABASE_URL else Cluster(_home).address
)
DATABASES = {
    "default": {
        **_database,
        "ENGINE": environment.POSTGRESQL,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {
            "connect_timeout": 10,
            # It soon gives up reconnecting, whose pauses grow: the next request tries afresh.
            "pool": {"min_size": 1, "max_size": 8, "timeout": 5, "reconnect_timeout": 2},
            **_database.get("OPTIONS", {}),
        },
    }
}

# Static files are served from the source; `larder up` collects them instead (see serving.py).

WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True

# Tasks

CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or DATABASE_BROKER
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "polling_interval": 0.25,
    "wait_time_seconds": 0,  # a long poll would hold a transaction open, and delay stopping
    "visibility_timeout": max(TASK_SECONDS.values()) + 300,
    "socket_connect_timeout": 2,
    "socket_timeout": 5,
    "max_retries": 0,  # a request must not wait for a broker that is down
}
CELERY_BROKER_CONNECTION_TIMEOUT = 2
# Once and at once: enough to replace a stale connection.
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1, "interval_start": 0, "interval_step": 0}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_SERIALIZER = "json"
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # in memory, so a crash has no file to corrupt

# Mail is kept in the data folder until there is a server to send it through.

DEFAULT_FROM_EMAIL = SERVER_EMAIL = os.environ.get("LARDER_FROM_EMAIL") or "larder@localhost"
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = _home.mail
EMAIL_TIMEOUT = 20
if _mail_url := os.environ.get("EMAIL_URL"):
    globals().update(environment.parse_mail_server(_mail_url))
SIGN_UP_BY_MAIL = bool(_mail_url)  # see shop.accounts.signing_up

# Logging

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"request": {"()": "config.web.log.RequestFilter"}},
    "formatters": {
        "dated": {"format": "%(asctime)s %(levelname)s %(name)s %(request_id)s %(message)s"}
    },
    "handlers": {
        "terminal": {"class": "logging.StreamHandler", "filters": ["request"], "formatter": "dated"}
    },
    "root": {"handlers": ["terminal"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},  # a 404 is a warning
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # the 400 says it all
        "gunicorn.http.wsgi": {"level": "ERROR"},  # it warns of every HEAD request
    },
}

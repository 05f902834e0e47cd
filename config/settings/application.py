"""What the shop is made of: the same on every machine."""

from pathlib import Path

import django_stubs_ext

from config.celery import BULK_QUEUE, FILES_QUEUE

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "csp",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "demo",
    "evaluation",
    "evaluation.status",
    "navigation",
    "recommender",
    "recommender.desk",
    "recommender.offers",
    "recommender.results",
    "recommender.search",
    "recommender.week",
    "shop.accounts",
    "shop.cart",
    "shop.catalogue",
    "shop.clients",
    "shop.closures",
    "shop.core",
    "shop.delivery",
    "shop.fulfilment",
    "shop.imports",
    "shop.mail",
    "shop.members",
    "shop.office",
    "shop.orders",
    "shop.payments",
    "shop.privacy",
    "shop.promotions",
    "shop.recalls",
    "shop.standing",
    "shop.storefront",
    "shop.sync",
    "shop.uploads",
]
MIDDLEWARE = [
    "config.web.stack.stack_middleware",
    "config.web.proxy.proxy_middleware",
    "config.web.policy.PolicyMiddleware",
    "config.web.health.health_middleware",
    "config.web.log.log_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "shop.clients.middleware.api_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.web.bodies.length_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "shop.core.current.shop_middleware",
    "shop.storefront.stale.signed_out_middleware",
    "shop.cart.visit.visit_middleware",
    "navigation.visits.token_middleware",
    "recommender.results.recording.recording_middleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [Path(__file__).resolve().parents[2] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "shop.core.current.shop_context",
                "shop.cart.visit.visit_context",
            ],
        },
    }
]
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-us"  # of the source; the shop's own is a setting in the admin
LOCALE_PATHS = [Path(__file__).resolve().parents[1] / "locale"]
FORMAT_MODULE_PATH = "config.formats"
TIME_ZONE = "UTC"  # of the processes; the shop's own is a setting in the admin
# A list of 200 entries, or an order of 300 lines, is one form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
FILE_UPLOAD_HANDLERS = [
    "shop.uploads.limit.SizeLimit",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]
# In the database, so that limits on signing in hold across processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "core_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# What a standing order adds to the regulars: a `shop.standing.filling.Suggester`.
STANDING_ORDER_SUGGESTER = "recommender.week.standing.suggest"
# From a name to an emoji, for products whose categories the grocer has given none.
EMOJI_GUESSER = "navigation.tree.wording.guess_emoji"

# Accounts

SESSION_ENGINE = "shop.core.sessions"
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["shop.accounts.sign_in.HouseholdBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3 * 3600
ACCOUNT_FORMS = {"login": "shop.accounts.forms.SignInForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"  # see shop.accounts.verification
ACCOUNT_RATE_LIMITS = {"login": "30/m/ip", "login_failed": "10/m/ip,5/5m/key"}

# API

API_ROOT = "/api/v1/"
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "shop.clients.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["shop.core.parsing.JSONParser"],
    "DEFAULT_THROTTLE_CLASSES": ["shop.clients.throttling.Throttle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,  # the schema says what OPTIONS would
    "DEFAULT_PAGINATION_CLASS": "shop.core.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "shop.clients.schema.AutoSchema",
    "EXCEPTION_HANDLER": "shop.core.api.exception_handler",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Larder",
    "DESCRIPTION": "Amounts of money are decimal strings. Quantities are pieces, or grams.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "MethodEnum": "shop.delivery.models.Method",
        "OfferRankingMethodEnum": "recommender.desk.api.ranking.METHOD_CHOICES",
        "PromotionKindEnum": "recommender.desk.api.serializers.KIND_CHOICES",
        "PromotionStateEnum": "shop.promotions.models.State",
        "PromotionActionEnum": "shop.promotions.models.Action",
        "UploadKindEnum": "shop.uploads.models.Subject",
        "UploadStageEnum": "shop.uploads.models.Stage",
        "OrderStatusEnum": "shop.orders.models.Status",
        "PaymentMethodEnum": "shop.payments.models.PaymentMethod",
    },
}

CELERY_TASK_ROUTES = {
    task: {"queue": BULK_QUEUE}
    for task in [
        "evaluation.status.tasks.evaluate_next",
        "recommender.results.tasks.sweep_results",
        "recommender.tasks.catch_up",
        "recommender.tasks.refit_households",
        "shop.catalogue.tasks.forget_replaced_photos",
        "shop.catalogue.tasks.thin_price_history",
    ]
} | {"shop.uploads.tasks.*": {"queue": FILES_QUEUE}}
# Each sweep finds its work in the database, so one that is missed or late loses nothing.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in [
        ("recommender.tasks.catch_up", 60),
        ("recommender.results.tasks.sweep_results", 600),
        ("evaluation.status.tasks.evaluate_next", 1800),
        ("shop.mail.tasks.send_due_mail", 60),
        ("shop.orders.tasks.close_due_orders", 60),
        ("shop.standing.tasks.sweep_standing_orders", 60),
        ("shop.uploads.tasks.sweep_uploads", 60),
        ("shop.cart.tasks.forget_guests", 3600),
        ("shop.catalogue.tasks.forget_replaced_photos", 6 * 3600),
        ("shop.catalogue.tasks.thin_price_history", 6 * 3600),
        ("shop.office.tasks.forget_old_edits", 6 * 3600),
        ("shop.members.tasks.forget_invitations", 3600),
        ("shop.clients.tasks.forget_old_calls", 600),
    ]
}

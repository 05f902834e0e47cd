import time
import zoneinfo
from datetime import date, datetime
from functools import cache, cached_property

from babel.core import get_global
from babel.numbers import get_currency_name, get_territory_currencies
from django.contrib.postgres.expressions import ArraySubquery
from django.db import models
from django.db.models.functions import JSONArray
from django.utils.translation import gettext_lazy as _
from django.utils.translation import to_locale

from shop.core.fields import MoneyField, percent_field
from shop.core.languages import language_code, language_names
from shop.core.locks import lock_one
from shop.core.money import Currency
from shop.core.statements import statement


class RevisionManager(models.Manager["Revision"]):
    def advance(self, subject: str) -> int:
        """Mark the subject as changed. Call it first in the transaction that changes it.

        The lock makes changes commit in the order of their numbers, so whoever has seen one
        number has seen all before it.
        """
        revision = self.hold(subject)
        # From the clock, so that no number is used again after a rollback or a restore.
        revision.number = max(revision.number + 1, time.time_ns() // 1000)
        revision.save()
        return revision.number

    def hold(self, subject: str) -> "Revision":
        """Take turns with other changes to the subject, without saying that it has changed."""
        self.bulk_create([Revision(subject=subject)], ignore_conflicts=True)
        return lock_one(self.all(), subject)


class Revision(models.Model):
    """Tells each process that something it keeps in memory has changed."""

    subject = models.CharField(max_length=30, primary_key=True)
    number = models.PositiveBigIntegerField(default=0)

    objects = RevisionManager()

    def __str__(self) -> str:
        return f"{self.subject} {self.number}"


@cache
def currency_choices() -> list[tuple[str, str]]:
    in_use = {
        code
        for territory in get_global("territory_currencies")
        for code in get_territory_currencies(territory)
    }
    return [(code, f"{code} ({get_currency_name(code, locale='en')})") for code in sorted(in_use)]


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(zoneinfo.available_timezones())]


def language_choices() -> list[tuple[str, str]]:
    return [(name, name.title()) for name in language_names()]


@statement
def _with_revisions() -> models.QuerySet["Shop"]:
    revisions = Revision.objects.values(pair=JSONArray("subject", "number"))
    return Shop.objects.annotate(revisions=ArraySubquery(revisions)).filter(pk=1)


class ShopManager(models.Manager["Shop"]):
    def current(self) -> "Shop":
        """The shop with its revisions, in one query."""
        if not (found := _with_revisions()):
            self.get_or_create(pk=1)
            found = _with_revisions()
        return found[0]


class Shop(models.Model):
    """The grocer's settings: a table of one row."""

    class Units(models.TextChoices):
        METRIC = "metric", _("Metric: prices per kg and litre")
        US = "us", _("US: prices per pound and quart")

    name = models.CharField(_("shop name"), max_length=60, default="Larder")
    currency = models.CharField(max_length=3, choices=currency_choices, default="USD")
    time_zone = models.CharField(
        max_length=60,
        choices=time_zone_choices,
        default="UTC",
        help_text=_("Slots, cut-offs and the days of promotions follow this clock."),
    )
    units = models.CharField(max_length=6, choices=Units, default=Units.METRIC)
    language = models.CharField(
        _("language"),
        max_length=20,
        choices=language_choices,
        default="english",
        help_text=_(
            "Search follows its grammar: in German, Tomaten finds Tomate. Dates and numbers "
            "follow it too, and so do pages and mail once a translation is installed."
        ),
    )
    prices_include_tax = models.BooleanField(
        default=True, help_text=_("Switch off to add tax on top at the checkout.")
    )
    tax_rate = percent_field(
        _("standard tax rate (%)"),
        default=0,
        help_text=_("For delivery fees, and for products with no rate of their own."),
    )
    minimum_order = MoneyField(default=0, help_text=_("Goods at shelf prices, before offers."))
    delivery_fee = MoneyField(default=0, help_text=_("A slot can have a fee of its own."))
    collection_fee = MoneyField(default=0)
    postcodes = models.TextField(
        _("postcodes served"),
        blank=True,
        help_text=_(
            "Separated by commas or lines: 10115, SW1A, or 101* for all that start with 101. "
            "Leave empty to deliver anywhere."
        ),
    )
    collection_address = models.TextField(blank=True, max_length=300)
    reviewed_at = models.DateTimeField(null=True, editable=False)
    is_demo = models.BooleanField(default=False, editable=False)

    objects = ShopManager()

    class Meta:
        verbose_name = verbose_name_plural = _("shop settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="only_one_shop")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def money(self) -> Currency:
        return Currency(self.currency)

    @cached_property
    def locale(self) -> str:
        return to_locale(language_code(self.language))

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def days(self, first: date, last: date) -> tuple[datetime, datetime]:
        """Their first and last moments, for a `range` lookup."""
        start, end = datetime.min.time(), datetime.max.time()
        return datetime.combine(first, start, self.zone), datetime.combine(last, end, self.zone)

    def revision(self, subject: str) -> int:
        """The subject's revision when this row was read; 0 if it has never changed."""
        number: int = dict(getattr(self, "revisions", ())).get(subject, 0)
        return number


class Tally(models.Model):
    """Counts for `shop.core.rates`. The table is unlogged: quick, and emptied by a crash."""

    key = models.TextField(primary_key=True)
    count = models.BigIntegerField()
    ends_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key

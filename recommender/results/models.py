import hashlib
import secrets
from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.promotions.models import Promotion

WEEK = timedelta(weeks=1)
MIN_SHARE, MAX_SHARE = 10, 50


class Result(Promotion):
    """Gives the results a place in the admin."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = verbose_name_plural = _("results of promotions")


class Encounter(models.Model):
    """One shopper and one promotion on one day. The sweep turns it into a `DayCount`."""

    day = models.DateField()
    promotion = models.ForeignKey(Promotion, models.CASCADE, related_name="+", db_index=False)
    # A household's id, or minus the id of a guest's cart.
    shopper = models.BigIntegerField()
    household = models.ForeignKey(Household, models.CASCADE, null=True, related_name="encounters")
    first_shown_at = models.DateTimeField(null=True)
    last_added_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["promotion", "day", "shopper"], name="one_encounter")
        ]

    def __str__(self) -> str:
        return f"{self.promotion} on {self.day}"


class DayCount(models.Model):
    """How many shoppers met a promotion on a day. It names none of them."""

    day = models.DateField(db_index=True)
    promotion = models.ForeignKey(Promotion, models.CASCADE, related_name="+", db_index=False)
    shown = models.PositiveIntegerField()
    added = models.PositiveIntegerField()
    added_after_shown = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["promotion", "day"], name="one_day_count")]

    def __str__(self) -> str:
        return f"{self.promotion} on {self.day}"


class DaySale(models.Model):
    """What a promotion sold on a day or, with no promotion, what all did together."""

    day = models.DateField(db_index=True)
    promotion = models.ForeignKey(Promotion, models.CASCADE, "+", null=True, db_index=False)
    # The sum of the versions of the day's orders, when they were read.
    version = models.BigIntegerField()
    bought = models.PositiveIntegerField()
    units = models.BigIntegerField()
    revenue = models.BigIntegerField()
    discount = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["promotion", "day"], name="one_day_sale")]

    def __str__(self) -> str:
        return f"{self.promotion} on {self.day}"


def new_salt() -> str:
    return secrets.token_hex(16)


class Trial(models.Model):
    """Start and stop one through `recommender.results.trials`."""

    started_at = models.DateTimeField()
    # Exclusive. Stopping it brings this forward.
    ends_at = models.DateTimeField()
    share = models.PositiveSmallIntegerField(_("percent with the plain ranking"))
    salt = models.CharField(max_length=32, default=new_salt)
    # One `readings.Reading` for each whole week, never recalculated.
    readings = models.JSONField(default=list)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()
        verbose_name = verbose_name_plural = _("ranking trial")
        constraints = [
            models.CheckConstraint(
                condition=Q(share__range=(MIN_SHARE, MAX_SHARE), ends_at__gte=F("started_at")),
                name="trial_is_sound",
            )
        ]

    def __str__(self) -> str:
        return f"Trial {self.pk}"

    def runs_at(self, now: datetime) -> bool:
        return self.started_at <= now < self.ends_at

    def is_plain(self, household_id: int) -> bool:
        """The same throughout a trial, and unrelated to any other trial's choice."""
        digest = hashlib.sha256(f"{self.salt}:{household_id}".encode()).digest()
        return int.from_bytes(digest[:8]) % 100 < self.share

    @property
    def next_reading_at(self) -> datetime | None:
        moment = self.started_at + (len(self.readings) + 1) * WEEK
        return moment if moment <= self.ends_at else None


class Participant(models.Model):
    """A household that has had offers ranked during a trial. It is deleted when that ends."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="participants", db_index=False)
    household = models.ForeignKey(Household, models.CASCADE, related_name="participations")
    joined_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["trial", "household"], name="joins_once")]

    def __str__(self) -> str:
        return f"{self.household} in {self.trial}"

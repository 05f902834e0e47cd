from datetime import date, datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.core.fields import MoneyField
from shop.delivery.models import Address, Method, Slot
from shop.delivery.slots import DAYS_AHEAD, Opening
from shop.orders.models import Order, Status

# Further than anyone else can book, so that the place is taken before it is on offer.
HOLD_AHEAD = timedelta(days=2 * DAYS_AHEAD)
# Both are counted back from the cut-off.
USUAL_NOTICE = timedelta(hours=48)
LEAST_NOTICE = timedelta(hours=12)


def week_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


class StandingOrder(models.Model):
    """The household's lock guards it and its occurrences. Once ended, it can be started again."""

    class State(models.TextChoices):
        ACTIVE = "active", _("Active")
        PAUSED = "paused", _("Paused")
        ENDED = "ended", _("Ended")

    class Rhythm(models.IntegerChoices):
        WEEKLY = 1, _("Every week")
        FORTNIGHTLY = 2, _("Every two weeks")

    household = models.OneToOneField(Household, models.CASCADE, related_name="standing_order")
    state = models.CharField(max_length=6, choices=State, default=State.ACTIVE)
    pause_reason = models.TextField(blank=True, help_text=_("If the shop paused it."))

    # A window by the shop's clock, not a weekly slot: staff may delete one and add its like.
    method = models.CharField(max_length=10, choices=Method)
    starts = models.TimeField()
    ends = models.TimeField()
    first_day = models.DateField()
    every_weeks = models.PositiveSmallIntegerField(_("how often"), choices=Rhythm)

    address = models.ForeignKey(Address, models.SET_NULL, null=True, blank=True)
    note = models.TextField(blank=True, max_length=500)
    cap = MoneyField(null=True, blank=True, help_text=_("Suggestions are added up to this total."))
    age_confirmed = models.BooleanField(default=False)

    # When the sweep next has to look at it; empty unless it is active.
    check_at = models.DateTimeField(null=True, db_index=True, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(every_weeks__in=[1, 2]), name="one_or_two_weeks")
        ]

    def __str__(self) -> str:
        return f"{self.household}: {self.window}"

    def get_absolute_url(self) -> str:
        return reverse("standing")

    @property
    def is_active(self) -> bool:
        return self.state == self.State.ACTIVE

    @property
    def window(self) -> str:
        weekday = WEEKDAYS[self.first_day.weekday()]
        return f"{weekday}, {self.starts:%H:%M}\N{EN DASH}{self.ends:%H:%M}"

    def falls_on(self, day: date) -> bool:
        return day >= self.first_day and (day - self.first_day).days % (7 * self.every_weeks) == 0

    def runs_on(self, day: date) -> bool:
        return self.is_active and self.falls_on(day)

    def days_from(self, today: date) -> list[date]:
        """As far ahead as places are held."""
        days = (today + timedelta(days=ahead) for ahead in range(HOLD_AHEAD.days + 1))
        return [day for day in days if self.falls_on(day)]

    def is_window_of(self, opening: Opening) -> bool:
        own = self.method, self.starts, self.ends
        return own == (opening.method, opening.starts, opening.ends)


class Regular(models.Model):
    standing = models.ForeignKey(StandingOrder, models.CASCADE, "regulars", db_index=False)
    product = models.ForeignKey(Product, models.CASCADE, related_name="regulars")
    quantity = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["standing", "product"], name="one_regular_a_product"),
            models.CheckConstraint(condition=Q(quantity__gt=0), name="regular_not_empty"),
        ]

    def __str__(self) -> str:
        return f"{quantity_label(self.quantity, self.product.sold_by)} {self.product.title}"


class Stage(models.TextChoices):
    HELD = "held", _("Place held")
    WAITING = "waiting", _("No place yet")
    SKIPPED = "skipped", _("Skipped")
    ORDERED = "ordered", _("Ordered")
    MISSED = "missed", _("Not ordered")


# These have still to be announced.
PENDING = (Stage.HELD, Stage.WAITING)


class Occurrence(models.Model):
    """One week of a standing order."""

    standing = models.ForeignKey(StandingOrder, models.CASCADE, "occurrences", db_index=False)
    week = models.DateField(help_text=_("Its Monday."))
    day = models.DateField(db_index=True)
    cutoff_at = models.DateTimeField(_("cut-off"))
    stage = models.CharField(max_length=7, choices=Stage, default=Stage.WAITING)
    reason = models.TextField(blank=True, help_text=_("Why it has no place, or no order."))
    # The place passes to the order.
    slot = models.ForeignKey(Slot, models.PROTECT, null=True, blank=True, related_name="+")
    order = models.OneToOneField(Order, models.CASCADE, null=True, blank=True)
    # The mails that announce the order, until `notice_by` has come and they have been checked.
    notice_ids = ArrayField(models.BigIntegerField(), default=list, editable=False)
    notice_by = models.DateTimeField(null=True, db_index=True, editable=False)

    class Meta:
        ordering = ["day"]
        constraints = [
            models.UniqueConstraint(fields=["standing", "week"], name="one_occurrence_a_week"),
            models.CheckConstraint(
                condition=Q(stage="held", slot__isnull=False) | (~Q(stage="held") & Q(slot=None)),
                name="only_the_held_have_a_slot",
            ),
        ]

    def __str__(self) -> str:
        return str(self.day)

    @property
    def announce_at(self) -> datetime:
        return self.cutoff_at - USUAL_NOTICE

    @property
    def is_called_off(self) -> bool:
        return self.stage not in PENDING and (
            self.order is None or self.order.status == Status.CANCELLED
        )

    def can_skip(self, now: datetime) -> bool:
        return self.order.can_change(now) if self.order else self.stage in PENDING

    def can_restore(self, now: datetime) -> bool:
        on_schedule = self.standing.runs_on(self.day)
        return self.is_called_off and on_schedule and leaves_notice(self.cutoff_at, now)


def leaves_notice(cutoff_at: datetime, now: datetime) -> bool:
    return now < cutoff_at - LEAST_NOTICE

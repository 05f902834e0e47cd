from datetime import time

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.core.fields import ChoicesField, MoneyField


class Method(models.TextChoices):
    DELIVERY = "delivery", _("Delivery")
    COLLECTION = "collection", _("Collection")


class SlotPattern(models.Model):
    """A time window that repeats every week, by the shop's clock."""

    method = models.CharField(max_length=10, choices=Method, default=Method.DELIVERY)
    weekdays = ChoicesField(models.PositiveSmallIntegerField(choices=WEEKDAYS))
    starts = models.TimeField(_("from"))
    ends = models.TimeField(_("until"))
    capacity = models.PositiveSmallIntegerField(default=10, help_text=_("Orders on each day."))
    cutoff_days = models.PositiveSmallIntegerField(
        _("cut-off, days before"), default=1, validators=[MaxValueValidator(7)]
    )
    cutoff_time = models.TimeField(
        _("cut-off time"),
        default=time(22),
        help_text=_("Orders can be placed, changed and cancelled until then."),
    )
    fee = MoneyField(null=True, blank=True, help_text=_("Empty for the shop's usual fee."))

    class Meta:
        verbose_name = _("weekly slot")
        ordering = ["-method", "starts", "ends"]
        constraints = [
            models.CheckConstraint(
                condition=Q(starts__lt=F("ends")),
                name="slot_ends_after_it_starts",
                violation_error_message=_("A slot must end after it starts, on the same day."),
            ),
            models.CheckConstraint(
                condition=Q(cutoff_days__gt=0) | Q(cutoff_time__lte=F("starts")),
                name="cutoff_comes_first",
                violation_error_message=_("The cut-off cannot be after the slot starts."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_method_display()} {self.starts:%H:%M}-{self.ends:%H:%M}"

    def clean(self) -> None:
        twins = SlotPattern.objects.filter(
            method=self.method,
            starts=self.starts,
            ends=self.ends,
            weekdays__overlap=self.weekdays or [],
        )
        if twins.exclude(pk=self.pk).exists():
            raise ValidationError(_("This slot exists already on one of these days."))


class ClosedDay(models.Model):
    day = models.DateField(unique=True, help_text=_("No new orders are taken for it."))
    reason = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["day"]

    def __str__(self) -> str:
        return str(self.day)

    @property
    def notice(self) -> str:
        """For shoppers."""
        words = {"day": date_format(self.day, str(_("l j F"))), "reason": self.reason.rstrip(".")}
        if self.reason:
            return _("We are closed on %(day)s: %(reason)s.") % words
        return _("We are closed on %(day)s.") % words


class Slot(models.Model):
    """A window on one day, stored from its first booking on. Orders keep it if patterns change."""

    method = models.CharField(max_length=10, choices=Method)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    # The pattern's capacity at the latest booking.
    capacity = models.PositiveSmallIntegerField()
    booked = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["starts_at", "ends_at", "method"], name="slot_unique"),
            models.CheckConstraint(
                condition=Q(booked__lte=F("capacity")), name="slot_not_overbooked"
            ),
        ]

    def __str__(self) -> str:
        starts, ends = timezone.localtime(self.starts_at), timezone.localtime(self.ends_at)
        return f"{self.get_method_display()} {starts:%a %d %b %H:%M}-{ends:%H:%M}"


class Address(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, related_name="addresses")
    recipient = models.CharField(_("name"), max_length=100)
    street = models.CharField(_("street and number"), max_length=200)
    city = models.CharField(_("town or city"), max_length=100)
    postcode = models.CharField(_("postcode"), max_length=12)
    phone = models.CharField(_("phone"), max_length=30, blank=True)
    last_used_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = _("addresses")
        ordering = ["-last_used_at"]

    def __str__(self) -> str:
        return f"{self.recipient}, {self.street}, {self.city} {self.postcode}"

    @property
    def label(self) -> str:
        """As it goes on the box."""
        lines = [self.recipient, self.street, f"{self.city} {self.postcode}", self.phone]
        return "\n".join(filter(None, lines))

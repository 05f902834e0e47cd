from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from typing import Self

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Case, F, OuterRef, Q, Value, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.accounts.models import Household
from shop.catalogue.models import Brand, Category, Product
from shop.core.current import current_shop
from shop.core.fields import MoneyField, percent_field
from shop.pricing.terms import Kind, Offer
from shop.promotions.kinds import ALL_TERMS, KIND_LABELS, TERMS

VIEW, ADD, CHANGE, DELETE = (
    f"promotions.{action}_promotion" for action in ("view", "add", "change", "delete")
)
MAX_GROUP = 100
MAX_NAME = 200
MAX_CODE = 40
DAY_RANGE = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]

SCOPES = ("products", "categories", "brands")


def normal_code(code: str) -> str:
    return code.strip().upper()


class State(models.TextChoices):
    RUNNING = "running", _("Running")
    SCHEDULED = "scheduled", _("Scheduled")
    PAUSED = "paused", _("Paused")
    # By its date, by hand, or by reaching its limit.
    ENDED = "ended", _("Ended")


class PromotionQuerySet(models.QuerySet["Promotion"]):
    def with_state(self, now: datetime) -> Self:
        today = current_shop().day_of(now)
        ended = Q(last_day__lt=today) | Q(ended_at__lte=now) | Q(times_used=F("limit_total"))
        state = Case(
            When(ended, then=Value(State.ENDED)),
            When(paused=True, then=Value(State.PAUSED)),
            When(first_day__gt=today, then=Value(State.SCHEDULED)),
            default=Value(State.RUNNING),
            output_field=models.CharField(),
        )
        return self.annotate(state=state)

    def running(self, now: datetime) -> Self:
        return self.with_state(now).filter(Q(state=State.RUNNING))


class Promotion(models.Model):
    name = models.CharField(max_length=MAX_NAME, help_text=_("Shoppers see it."))
    kind = models.CharField(max_length=20, choices=KIND_LABELS, default=Kind.PERCENT_OFF.value)
    percent = percent_field(null=True, blank=True)
    amount = MoneyField(null=True, blank=True)
    buy = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(2), MaxValueValidator(MAX_GROUP)]
    )
    pay = models.PositiveSmallIntegerField(_("pay for"), null=True, blank=True)

    products = models.ManyToManyField(Product, blank=True, related_name="promotions")
    categories = models.ManyToManyField(Category, blank=True, related_name="promotions")
    brands = models.ManyToManyField(Brand, blank=True, related_name="promotions")

    first_day = models.DateField(
        null=True, blank=True, validators=DAY_RANGE, help_text=_("Empty to start at once.")
    )
    last_day = models.DateField(
        null=True, blank=True, validators=DAY_RANGE, help_text=_("It runs to the end of this day.")
    )
    paused = models.BooleanField(default=False)
    min_spend = MoneyField(_("minimum spend"), null=True, blank=True)
    code = models.CharField(
        max_length=MAX_CODE, blank=True, help_text=_("An offer with a code is never advertised.")
    )
    limit_per_household = models.PositiveIntegerField(
        _("orders per household"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    limit_total = models.PositiveIntegerField(
        _("orders in all"), null=True, blank=True, validators=[MinValueValidator(1)]
    )

    times_used = models.PositiveIntegerField(_("orders so far"), default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    ended_at = models.DateTimeField(_("ended by hand"), null=True, editable=False)
    # Raised with every change, so that an edit of an older one can be refused.
    version = models.PositiveIntegerField(default=1, db_default=1, editable=False)

    objects = PromotionQuerySet.as_manager()

    state: str

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["code"],
                condition=~Q(code=""),
                name="promotion_code_unique",
                violation_error_message=_("Another promotion has this code."),
            ),
            models.CheckConstraint(
                condition=Q(times_used__lte=F("limit_total")), name="promotion_within_limit"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.code = normal_code(self.code)
        needed = TERMS.get(self.kind, ())
        errors: dict[str, StrOrPromise] = {}
        for term in ALL_TERMS:
            if term not in needed:
                setattr(self, term, None)
            elif not getattr(self, term):
                errors[term] = _("This kind of promotion needs a value above zero here.")
        if self.buy and self.pay and self.pay >= self.buy:
            errors["pay"] = _("The shopper must pay for fewer than they buy.")
        if self.first_day and self.last_day and self.last_day < self.first_day:
            errors["last_day"] = _("The last day is before the first.")
        if self.limit_total and self.limit_total < self.times_used:
            errors["limit_total"] = _("%d orders have used it already.") % self.times_used
        if errors := errors | self._changes_to_settled_fields():
            raise ValidationError(errors)

    @property
    def settled_fields(self) -> dict[str, StrOrPromise]:
        """Those that can no longer change, each with the reason."""
        settled: dict[str, StrOrPromise] = {}
        if self.times_used:
            reason = _("Orders have used this deal, so it stays. Duplicate it to offer another.")
            settled |= dict.fromkeys(("kind", *ALL_TERMS), reason)
        if self.ended_at:
            reason = _("It was ended by hand. Duplicate it to run it again.")
            settled |= dict.fromkeys(("first_day", "last_day", "paused"), reason)
        return settled

    def _changes_to_settled_fields(self) -> dict[str, StrOrPromise]:
        if not (self.pk and (settled := self.settled_fields)):
            return {}
        stored = Promotion.objects.get(pk=self.pk)
        changed = (name for name in settled if getattr(stored, name) != getattr(self, name))
        return {name: settled[name] for name in changed}

    @property
    def offer(self) -> Offer:
        return Offer(
            id=self.pk,
            kind=Kind(self.kind),
            name=self.name,
            percent=Decimal(self.percent or 0),
            amount=self.amount or 0,
            buy=self.buy or 0,
            pay=self.pay or 0,
            min_spend=self.min_spend or 0,
            code=self.code,
        )

    def period(self, zone: tzinfo) -> tuple[datetime, datetime | None]:
        """From its first day's start to its last day's end, which is exclusive."""
        starts = _midnight(self.first_day, zone) if self.first_day else self.created_at
        ends = _midnight(self.last_day + timedelta(days=1), zone) if self.last_day else None
        return starts, self.ended_at or ends

    @property
    def state_label(self) -> StrOrPromise:
        """Needs `with_state`."""
        return _("Used up") if self.times_used == self.limit_total else State(self.state).label

    def is_over(self, now: datetime) -> bool:
        ends = self.period(current_shop().zone)[1]
        return ends is not None and ends <= now


# Never `times_used`, which orders change while a form is open.
EDITABLE_FIELDS = [
    field.name
    for field in Promotion._meta.concrete_fields
    if field.editable and not field.primary_key
]


def scope_column(relation: str, field: str) -> ArraySubquery:
    """For annotating promotions with one of their `SCOPES`, as an array."""
    rows = getattr(Promotion, relation).through.objects.filter(promotion=OuterRef("pk"))
    return ArraySubquery(rows.values(field))


def _midnight(day: date, zone: tzinfo) -> datetime:
    # In UTC, like the clock that it is compared with for every line: across zones that is slow.
    return datetime.combine(day, time.min, zone).astimezone(UTC)


class Usage(models.Model):
    """How many of a household's orders use a promotion."""

    promotion = models.ForeignKey(Promotion, models.CASCADE)
    household = models.ForeignKey(Household, models.CASCADE, db_index=False)
    orders = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["household", "promotion"], name="usage_unique")
        ]

    def __str__(self) -> str:
        return f"{self.promotion} by {self.household}"


class PastCut(models.Model):
    """A price cut as it ran until its promotion was paused, edited or deleted."""

    # Plain ids: it outlives what they name.
    promotion = models.BigIntegerField()
    products = ArrayField(models.BigIntegerField())
    categories = ArrayField(models.BigIntegerField())
    brands = ArrayField(models.BigIntegerField())
    kind = models.CharField(max_length=20)
    percent = percent_field()
    amount = MoneyField()
    ended_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Promotion {self.promotion} until {self.ended_at:%Y-%m-%d}"


class Via(models.TextChoices):
    FORM = "form", _("the form")
    ACTION = "action", _("an action")
    API = "api", _("the API")
    IMPORT = "import", _("an import")


class Action(models.TextChoices):
    CREATED = "created", _("Created")
    CHANGED = "changed", _("Changed")
    PAUSED = "paused", _("Paused")
    RESUMED = "resumed", _("Resumed")
    ENDED = "ended", _("Ended")
    DELETED = "deleted", _("Deleted")


class Change(models.Model):
    """One entry of a promotion's history. It outlives the promotion, and the editor's account."""

    promotion = models.ForeignKey(
        Promotion, models.DO_NOTHING, db_constraint=False, related_name="changes"
    )
    name = models.CharField(max_length=MAX_NAME)
    at = models.DateTimeField(default=timezone.now)
    by = models.EmailField(blank=True, help_text=_("Empty for the command line."))
    via = models.CharField(max_length=6, choices=Via)
    action = models.CharField(max_length=7, choices=Action)
    # A list of {"field", "before", "after"}.
    differences = models.JSONField()

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.name}: {self.action}"

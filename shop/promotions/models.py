from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.accounts.models import Household
from shop.catalogue.models import Brand, Category, Product
from shop.core.fields import MoneyField, percent_field
from shop.pricing.terms import PRODUCT_KINDS, Kind, Offer

VIEW, ADD, CHANGE, DELETE = (
    f"promotions.{action}_promotion" for action in ("view", "add", "change", "delete")
)
MAX_GROUP = 100
DAY_RANGE = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]

KIND_LABELS = {
    Kind.PERCENT_OFF.value: _("Percent off products"),
    Kind.AMOUNT_OFF.value: _("Amount off each unit"),
    Kind.FIXED_PRICE.value: _("Fixed price"),
    Kind.N_FOR_M.value: _("Buy some, pay for fewer (3 for 2)"),
    Kind.N_FOR_PRICE.value: _("Several for one price (2 for 5.00)"),
    Kind.BASKET_PERCENT_OFF.value: _("Percent off the basket"),
    Kind.BASKET_AMOUNT_OFF.value: _("Amount off the basket"),
    Kind.FREE_DELIVERY.value: _("Free delivery"),
}
# The terms that each kind needs. The others stay empty.
TERMS: dict[str, tuple[str, ...]] = {
    Kind.PERCENT_OFF: ("percent",),
    Kind.AMOUNT_OFF: ("amount",),
    Kind.FIXED_PRICE: ("amount",),
    Kind.N_FOR_M: ("buy", "pay"),
    Kind.N_FOR_PRICE: ("buy", "amount"),
    Kind.BASKET_PERCENT_OFF: ("percent",),
    Kind.BASKET_AMOUNT_OFF: ("amount",),
    Kind.FREE_DELIVERY: (),
}
ALL_TERMS = ("percent", "amount", "buy", "pay")


def normal_code(code: str) -> str:
    return code.strip().upper()


class Promotion(models.Model):
    name = models.CharField(max_length=200, help_text=_("Shoppers see it."))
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
        max_length=40, blank=True, help_text=_("An offer with a code is never advertised.")
    )
    limit_per_household = models.PositiveIntegerField(
        _("orders per household"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    limit_total = models.PositiveIntegerField(
        _("orders in all"), null=True, blank=True, validators=[MinValueValidator(1)]
    )

    times_used = models.PositiveIntegerField(_("orders so far"), default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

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
        if errors:
            raise ValidationError(errors)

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
        return starts, ends


def _midnight(day: date, zone: tzinfo) -> datetime:
    # In UTC, like the clock that it is compared with for every line: across zones that is slow.
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def require_scope(kind: str, *scope: Collection[object] | None) -> None:
    """A forgotten product list must not put the whole shop on sale."""
    if kind in PRODUCT_KINDS and not any(scope):
        raise ValidationError(
            _("Name products, a category or a brand. For the whole shop, use a basket promotion.")
        )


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

from collections import Counter
from datetime import datetime
from decimal import Decimal

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Func, Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household, SubstituteChoices, User
from shop.catalogue.display import quantity_label, unit_price_label
from shop.catalogue.models import PRICED_PER, Product, SoldBy
from shop.core.fields import MoneyField, percent_field
from shop.core.money import Currency
from shop.delivery.models import Slot
from shop.pricing.stored import offer_from_json
from shop.pricing.supply import Charge
from shop.pricing.terms import Line
from shop.promotions.models import Promotion


class NextOrderNumber(Func):
    template = "('L' || nextval('orders_order_number_seq'))"
    output_field = models.CharField()


class Status(models.TextChoices):
    CONFIRMED = "confirmed", _("Confirmed")
    PREPARING = "preparing", _("Being prepared")
    COMPLETED = "completed", _("Completed")
    FAILED = "failed", _("Not handed over")
    CANCELLED = "cancelled", _("Cancelled")
    IMPORTED = "imported", _("Past order")


# These hold stock until they are picked, and can still be cancelled by staff.
OPEN = (Status.CONFIRMED, Status.PREPARING)
# The orders that anything may be learned from. A cancelled one says nothing of what people buy.
LEARNABLE = Q(left_out=False, household__personalised=True) & ~Q(status=Status.CANCELLED)


class Order(SubstituteChoices):
    """It keeps its own copy of all that was agreed, whatever the shop changes later."""

    household = models.ForeignKey(Household, models.PROTECT, related_name="orders", db_index=False)
    number = models.CharField(max_length=100, db_default=NextOrderNumber(), db_index=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.CONFIRMED)
    day = models.DateField(_("ordered on"), db_index=True)
    placed_at = models.DateTimeField(null=True, blank=True)
    # Which filling of which cart it came from: a checkout that is sent twice finds it.
    checkout_key = models.CharField(max_length=50, db_default="", editable=False)
    # Raised by every change, so that an amendment made on an old view of it is refused.
    version = models.PositiveIntegerField(db_default=1, editable=False)
    # The household asked that nothing be learned from it.
    left_out = models.BooleanField(default=False, db_default=False, editable=False)
    # Who had it before sharing this household, and takes it along on leaving.
    brought_by = models.ForeignKey(User, models.SET_NULL, "+", null=True, editable=False)
    # Kept by a trigger, for clients that sync.
    changed_at = models.DateTimeField(db_default=Now(), editable=False)

    slot = models.ForeignKey(Slot, models.PROTECT, null=True, blank=True, related_name="orders")
    cutoff_at = models.DateTimeField(_("cut-off"), null=True, blank=True)
    address = models.TextField(blank=True, db_default="")
    postcode = models.CharField(max_length=12, blank=True, db_default="")
    note = models.TextField(blank=True, db_default="", max_length=500)
    min_age = models.PositiveSmallIntegerField(_("age to check at the door"), db_default=0)

    currency = models.CharField(max_length=3)
    tax_included = models.BooleanField(db_default=True)
    codes = ArrayField(models.CharField(max_length=40), db_default=[], blank=True)
    # Lines that a recall struck off, which still count towards the offers of the rest.
    withdrawn = models.JSONField(db_default=[], editable=False)
    slot_fee = MoneyField(db_default=0, help_text=_("Before any free delivery."))
    delivery_tax_rate = percent_field(db_default=Decimal(0))
    subtotal = MoneyField()
    discount = MoneyField(db_default=0)
    saving = MoneyField(db_default=0)
    delivery_fee = MoneyField(db_default=0)
    tax = MoneyField(db_default=0)
    total = MoneyField()

    # The total for what was supplied, from the first pick on; 0 if the hand-over failed.
    charged = MoneyField(null=True, blank=True)
    # Handed over, and neither paid nor refunded in full. It spares adding up every order's money.
    unpaid = models.BooleanField(db_default=False, editable=False)
    closed_at = models.DateTimeField(_("handed over or failed"), null=True, blank=True)
    failure = models.CharField(_("why it failed"), max_length=200, blank=True, db_default="")

    class Meta:
        ordering = ["-day", "-pk"]
        permissions = [
            ("pick_order", "Can pick orders"),
            ("hand_over_order", "Can hand over orders and take payment"),
        ]
        indexes = [
            models.Index(fields=["household", "-day"]),
            models.Index(
                fields=["cutoff_at"], condition=Q(status="confirmed"), name="orders_before_cutoff"
            ),
            models.Index(
                fields=["closed_at"], condition=Q(status="completed"), name="orders_handed_over"
            ),
            models.Index(fields=["closed_at"], condition=Q(unpaid=True), name="orders_unpaid"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["checkout_key"], condition=~Q(checkout_key=""), name="one_order_a_checkout"
            ),
            models.CheckConstraint(
                condition=Q(discount__lte=F("subtotal")), name="order_discount_within_subtotal"
            ),
        ]

    def __str__(self) -> str:
        return self.number

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])

    @property
    def money(self) -> Currency:
        return Currency(self.currency)

    @property
    def payable(self) -> int:
        return self.total if self.charged is None else self.charged

    def can_change(self, now: datetime) -> bool:
        in_time = self.cutoff_at is not None and now < self.cutoff_at
        return in_time and self.status == Status.CONFIRMED

    def quantities(self) -> Counter[int]:
        totals: Counter[int] = Counter()
        for line in self.lines.all():
            totals[line.product_id] += line.quantity
        return totals

    def promotion_ids(self) -> set[int]:
        return {discount.promotion_id for discount in self.discounts.all()}

    def discounts_by_name(self) -> list[tuple[str, int]]:
        """What each offer took off the goods."""
        totals: Counter[str] = Counter()
        for discount in self.discounts.all():
            if discount.line_id:
                totals[discount.name] += discount.amount
        return list(totals.items())


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT, related_name="order_lines")
    name = models.TextField()
    size = models.CharField(max_length=40, blank=True, db_default="")
    sold_by = models.CharField(max_length=6, choices=SoldBy)
    quantity = models.PositiveIntegerField()
    # Unknown for some imported orders.
    price = MoneyField(null=True, blank=True)
    was = MoneyField(null=True, blank=True)
    tax_rate = percent_field(db_default=Decimal(0))
    # The terms of every offer that was open to these units, used or not: an amendment keeps them.
    offers = models.JSONField(db_default=[], blank=True)
    subtotal = MoneyField()
    discount = MoneyField(db_default=0)
    tax = MoneyField(db_default=0)
    total = MoneyField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(condition=Q(quantity__gt=0), name="order_line_not_empty")
        ]

    def __str__(self) -> str:
        return f"{self.quantity_label} {self.name}"

    @property
    def quantity_label(self) -> str:
        return quantity_label(self.quantity, self.sold_by)

    @property
    def unit_price_label(self) -> str:
        return "" if self.price is None else unit_price_label(self.price, self.size, self.sold_by)

    def as_confirmed(self) -> Line:
        return Line(
            product_id=self.product_id,
            price=self.price or 0,
            quantity=self.quantity,
            per=PRICED_PER[self.sold_by],
            tax_rate=self.tax_rate,
            offers=tuple(map(offer_from_json, self.offers)),
            was=self.was,
        )


class Discount(models.Model):
    """One promotion's share on one line or, with no line, the delivery fee that it waived."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="discounts")
    line = models.ForeignKey(OrderLine, models.CASCADE, null=True, related_name="discounts")
    promotion = models.ForeignKey(Promotion, models.PROTECT, related_name="discounts")
    name = models.CharField(max_length=200)
    amount = MoneyField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Supply(models.Model):
    """What was picked for a line, even if that was nothing; or a substitute for what was short."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="supplies")
    line = models.ForeignKey(OrderLine, models.CASCADE, related_name="supplies", db_index=False)
    is_substitute = models.BooleanField(default=False)
    product = models.ForeignKey(Product, models.PROTECT, related_name="supplies")
    name = models.TextField()
    sold_by = models.CharField(max_length=6, choices=SoldBy)
    quantity = models.PositiveIntegerField()
    # The shelf ran out, which a weight that is merely a little low does not say.
    short = models.BooleanField(default=False)
    # What left the stock figure, with the units that were not there: a correction puts it back.
    off_hand = models.PositiveIntegerField()
    price = MoneyField()
    tax_rate = percent_field()
    subtotal = MoneyField()
    discount = MoneyField()
    tax = MoneyField()
    total = MoneyField()

    class Meta:
        verbose_name_plural = _("supplies")
        ordering = ["line_id", "is_substitute"]
        constraints = [
            models.UniqueConstraint(fields=["line", "is_substitute"], name="line_supplied_once")
        ]

    def __str__(self) -> str:
        return f"{self.quantity_label} {self.name}"

    @property
    def quantity_label(self) -> str:
        return quantity_label(self.quantity, self.sold_by)

    @property
    def price_label(self) -> str:
        return unit_price_label(self.price, "", self.sold_by)

    @property
    def charge(self) -> Charge:
        return Charge(self.quantity, self.subtotal, self.discount, self.tax, self.total)

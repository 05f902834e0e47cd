"""Records of money. The database refuses to delete one, or any edit but blanking its free text."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import User
from shop.catalogue.display import quantity_label
from shop.core.fields import MoneyField, percent_field
from shop.orders.models import Order, Supply


class PaymentMethod(models.TextChoices):
    CASH = "cash", _("Cash")
    CARD = "card", _("Card terminal")


class Payment(models.Model):
    """Money that changed hands. It is negative if it went back to the household."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    method = models.CharField(max_length=10, choices=PaymentMethod)
    amount = models.BigIntegerField()
    made_at = models.DateTimeField(_("when"), db_index=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reference = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        permissions = [("view_takings", "Can see takings and tax")]
        constraints = [models.CheckConstraint(condition=~Q(amount=0), name="payment_not_zero")]

    def __str__(self) -> str:
        return f"{self.get_method_display()} {self.reference}".strip()


class Refund(models.Model):
    """Goods that are no longer charged for or, with no supply, the delivery fee."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    supply = models.ForeignKey(Supply, models.PROTECT, null=True, related_name="refunds")
    quantity = models.PositiveIntegerField()
    tax_rate = percent_field()
    tax = MoneyField()
    total = MoneyField()
    reason = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(_("when"), db_index=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        permissions = [("refund_order", "Can refund orders")]
        constraints = [
            models.UniqueConstraint(
                fields=["order"], condition=Q(supply=None), name="fee_refunded_once"
            )
        ]

    def __str__(self) -> str:
        if self.supply is None:
            return str(_("Delivery or collection fee"))
        return f"{quantity_label(self.quantity, self.supply.sold_by)} {self.supply.name}"

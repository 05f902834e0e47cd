from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household, User
from shop.catalogue.models import Product
from shop.orders.models import Order

RECALL = "recalls.recall_product"


class Recall(models.Model):
    product = models.ForeignKey(Product, models.PROTECT, related_name="recalls")
    first_day = models.DateField(_("received from"))
    last_day = models.DateField(_("received until"))
    advice = models.TextField(_("what is wrong, and what to do"), max_length=2000)
    started_at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    lifted_at = models.DateTimeField(null=True, blank=True)
    # Those that it was taken out of.
    orders = models.ManyToManyField(Order, related_name="+")
    # Those that had received it and have been mailed: a rerun does not mail them again.
    mailed = models.ManyToManyField(Household, related_name="+")

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()
        permissions = [("recall_product", "Can recall products")]
        constraints = [
            models.UniqueConstraint(
                fields=["product"], condition=Q(lifted_at=None), name="one_recall_at_a_time"
            ),
            models.CheckConstraint(
                condition=Q(first_day__lte=F("last_day")), name="recall_days_in_order"
            ),
        ]

    def __str__(self) -> str:
        return str(self.product)

    def get_absolute_url(self) -> str:
        return reverse("recall", args=[self.pk])

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recommender.models import StoredHouseholdFit
from shop.accounts.models import Household


class SharedTree(models.Model):
    """The population's demand and tree under one shop-wide fit."""

    version = models.PositiveBigIntegerField(primary_key=True)
    baseline = models.BinaryField()
    edition = models.BinaryField()
    built_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Shared tree {self.pk}"


class StoredTree(models.Model):
    """An edition of a household's tree. Older ones stay while a visit may be using them."""

    fit = models.ForeignKey(StoredHouseholdFit, models.CASCADE, related_name="trees")
    # Of the shared tree that it builds on.
    version = models.PositiveBigIntegerField()
    edition = models.BinaryField()
    built_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Tree {self.pk} of household {self.fit_id}"


class HouseholdAisles(Household):
    """Gives the drawing of a household's tree its own page and permission in the admin."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = _("household's aisles")
        verbose_name_plural = _("households' aisles")

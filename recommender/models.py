"""Fitted models, stored as arrays (see `recommender.arrays`) with a record of what they read."""

from collections.abc import Collection

from django.db import models

from shop.accounts.models import Household
from shop.catalogue.models import Product


class StoredShopFit(models.Model):
    """What all households' orders say. Only the newest is kept."""

    version = models.PositiveBigIntegerField(primary_key=True)
    fitted_on = models.DateField()
    # The sum of all households' revisions, and the revision of imported history.
    evidence = models.PositiveBigIntegerField()
    history_revision = models.PositiveBigIntegerField()
    population = models.BinaryField()
    co_purchases = models.BinaryField()

    def __str__(self) -> str:
        return f"Shop fit of {self.fitted_on}"


class HouseholdFits(models.Manager["StoredHouseholdFit"]):
    def get_queryset(self) -> models.QuerySet["StoredHouseholdFit"]:
        """Only what a page needs, unless more is asked for."""
        return super().get_queryset().defer("particles", "weekly_packs")

    def mark_stale(self, household_ids: Collection[int]) -> None:
        """They are served until the sweep has fitted them again."""
        self.filter(pk__in=household_ids).update(shop_version=0)


class StoredHouseholdFit(models.Model):
    household = models.OneToOneField(
        Household, models.CASCADE, primary_key=True, related_name="fit"
    )
    revision = models.PositiveBigIntegerField()
    shop_version = models.PositiveBigIntegerField()
    # The Monday of the week that it was fitted in.
    week = models.DateField()
    # Empty for a household with no order to learn from.
    arrays = models.BinaryField()
    particles = models.BinaryField(db_default=b"")
    # For adding up all households quickly: see `recommender.outlook`.
    weekly_packs = models.BinaryField(db_default=b"")

    objects = HouseholdFits()

    def __str__(self) -> str:
        return f"Fit of {self.household}"


class StockCorrection(models.Model):
    """On this day the household said that it still had some of the product's type."""

    household = models.ForeignKey(
        Household, models.CASCADE, related_name="stock_corrections", db_index=False
    )
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    day = models.DateField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["household", "product", "day"], name="one_stock_correction_a_day"
            )
        ]

    def __str__(self) -> str:
        return f"{self.household} still had {self.product} on {self.day}"

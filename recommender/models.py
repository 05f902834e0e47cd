"""Fitted models, stored as arrays (see `recommender.arrays`) with a record of what they read."""

from django.db import models

from shop.accounts.models import Household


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


class StoredHouseholdFit(models.Model):
    household = models.OneToOneField(
        Household, models.CASCADE, primary_key=True, related_name="fit"
    )
    revision = models.PositiveBigIntegerField()
    shop_version = models.PositiveBigIntegerField()
    # The Monday of the week that it was fitted in.
    week = models.DateField()
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"Fit of {self.household}"

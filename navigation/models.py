from django.db import models

from recommender.models import StoredHouseholdFit


class StoredTree(models.Model):
    """The likeliest nodes of a household's tree. It is saved with its fit, so is as fresh."""

    fit = models.OneToOneField(
        StoredHouseholdFit, models.CASCADE, primary_key=True, related_name="tree"
    )
    plan = models.JSONField()

    def __str__(self) -> str:
        return f"Tree of household {self.pk}"

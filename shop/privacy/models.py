from django.db import models


class Tombstone(models.Model):
    """Stands for a deleted customer's reference or address, without saying what that was."""

    digest = models.CharField(max_length=64, primary_key=True)
    deleted_on = models.DateField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Deleted on {self.deleted_on}"

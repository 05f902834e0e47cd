from django.db import models

from shop.accounts.models import User


class Sample(models.Model):
    """An account of the demo that anyone can enter with one click."""

    user = models.OneToOneField(User, models.CASCADE)
    title = models.CharField(max_length=60)
    description = models.CharField(max_length=200)
    emoji = models.CharField(max_length=16)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

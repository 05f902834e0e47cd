import hashlib
from datetime import datetime

from django.db import models

from shop.accounts.models import Household, User
from shop.mail.models import Mail


class Invitations(models.QuerySet["Invitation"]):
    def open_at(self, now: datetime) -> "Invitations":
        return self.filter(expires_at__gt=now)

    def withdraw(self) -> None:
        """With any of their mails that are still waiting to be sent."""
        Mail.objects.filter(pk__in=self.values("mail_id")).delete()
        self.delete()


class Invitation(models.Model):
    """Only the mail has the link, so following it proves the address. It is deleted once used."""

    household = models.ForeignKey(Household, models.CASCADE, "invitations", db_index=False)
    email = models.EmailField()
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True)
    mail_id = models.BigIntegerField()
    expires_at = models.DateTimeField()

    objects = Invitations.as_manager()

    class Meta:
        ordering = ["pk"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["household", "email"], name="one_invitation_an_address")
        ]

    def __str__(self) -> str:
        return self.email

    @staticmethod
    def digest_of(key: str) -> str:
        return hashlib.sha256(key.encode()).hexdigest()


class DepartedOrder(models.Model):
    """An order that left with its owner. Older files still name it under this household."""

    household = models.ForeignKey(Household, models.CASCADE, "+", db_index=False)
    number = models.CharField(max_length=100)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["household", "number"], name="one_departure_a_number")
        ]

    def __str__(self) -> str:
        return self.number

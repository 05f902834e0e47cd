import hashlib

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import User
from shop.clients.scopes import Scope
from shop.core.fields import ChoicesField


class ApiToken(models.Model):
    """Only the digest is stored, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=100, blank=True)
    scopes = ChoicesField(models.CharField(max_length=20, choices=Scope), verbose_name=_("scopes"))
    digest = models.CharField(max_length=64, unique=True)
    # Changing the password ends every token, as it ends every session.
    password_stamp = models.CharField(max_length=128)
    created_at = models.DateTimeField(_("made"), default=timezone.now)
    expires_at = models.DateTimeField(_("ends"), null=True, blank=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True)

    class Meta:
        verbose_name = _("API token")
        default_permissions = ["view", "delete"]
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name or str(_("Unnamed token"))

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @property
    def works(self) -> bool:
        expired = self.expires_at is not None and self.expires_at <= timezone.now()
        same_password = self.password_stamp == self.user.get_session_auth_hash()
        return self.user.is_active and same_password and not expired


class Answer(models.Model):
    """What a call with an `Idempotency-Key` was answered."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_answers", db_index=False)
    key = models.CharField(max_length=200)
    # A digest of the method, the path and the body.
    question = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(default=0)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_answer_a_key")]

    def __str__(self) -> str:
        return self.key

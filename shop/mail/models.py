from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac


class Mail(models.Model):
    """A message that is waiting for the worker. It is deleted once sent."""

    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    # From then on it is not sent, but stays for whoever queued it to find and delete.
    send_by = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.subject

    def message(self) -> EmailMessage:
        """With the same id at every attempt, so that a mailbox can tell a repeat."""
        mark = salted_hmac("mail", f"{self.pk} {self.recipient} {self.body}").hexdigest()
        headers = {"Message-ID": f"<{mark}@{urlsplit(settings.SITE_URL).hostname}>"}
        return EmailMessage(self.subject, self.body, to=[self.recipient], headers=headers)

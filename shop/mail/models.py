from django.db import models
from django.utils import timezone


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

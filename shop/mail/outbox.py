from datetime import datetime

from shop.core.background import send_on_commit
from shop.mail.models import Mail
from shop.mail.tasks import send_due_mail


def queue_mail(recipient: str, subject: str, body: str, send_by: datetime | None = None) -> Mail:
    """Stored with the caller's transaction, so it is sent if and only if that commits."""
    subject = " ".join(subject.split())
    mail = Mail.objects.create(recipient=recipient, subject=subject, body=body, send_by=send_by)
    send_on_commit(send_due_mail)
    return mail

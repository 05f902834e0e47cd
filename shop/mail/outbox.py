from shop.core.background import send_on_commit
from shop.mail.models import Mail
from shop.mail.tasks import send_due_mail


def queue_mail(recipient: str, subject: str, body: str) -> None:
    """Stored with the caller's transaction, so it is sent if and only if that commits."""
    Mail.objects.create(recipient=recipient, subject=" ".join(subject.split()), body=body)
    send_on_commit(send_due_mail)

from celery import shared_task
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session


@shared_task
def forget_sessions(user_id: int) -> None:
    """They sign nobody in any more, and would expire by themselves. Only decoding finds them."""
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(user_id)
    ]
    Session.objects.filter(pk__in=theirs).delete()

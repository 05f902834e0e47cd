from celery import shared_task
from django.utils import timezone

from shop.members.models import Invitation


@shared_task
def forget_invitations() -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).withdraw()

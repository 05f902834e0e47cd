from datetime import timedelta

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from shop.cart.models import Cart

# Far longer than the session that is the only way to reach one.
GUEST_CART_LIFETIME = timedelta(days=90)


@shared_task
def forget_guests() -> None:
    SessionStore.clear_expired()
    Cart.objects.filter(
        household=None, created_at__lt=timezone.now() - GUEST_CART_LIFETIME
    ).delete()

"""Where django-allauth's pages meet households and the mail queue."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from django.db import transaction
from django.http import HttpRequest

from shop.accounts.models import Household, User
from shop.core.current import current_shop
from shop.mail.outbox import queue_mail


class AccountAdapter(DefaultAccountAdapter):
    @transaction.atomic
    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user.household = Household.objects.create()
        return super().save_user(request, user, form, commit)

    def format_email_subject(self, subject: str) -> str:
        return subject

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": current_shop().name, "domain": self.request.get_host()}
        message = self.render_mail(template_prefix, email, {"current_site": site, **context})
        queue_mail(email, str(message.subject), str(message.body))


class HouseholdBackend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        """With the household, which every page needs, in the same query."""
        return User.objects.select_related("household").filter(pk=user_id, is_active=True).first()

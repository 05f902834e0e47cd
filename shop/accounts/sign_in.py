from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import QuerySet

from shop.accounts.models import User
from shop.core.statements import first, statement


@statement
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.select_related("household").filter(pk=pk, is_active=True)


class HouseholdBackend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        """With the household, which every page needs, in the same query."""
        return first(_active_user(user_id))

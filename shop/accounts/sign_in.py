from allauth.account.auth_backends import AuthenticationBackend

from shop.accounts.models import User


class HouseholdBackend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        """With the household, which every page needs, in the same query."""
        return User.objects.select_related("household").filter(pk=user_id, is_active=True).first()

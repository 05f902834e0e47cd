"""How staff get hold of households."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Prefetch

from shop.accounts.models import Household, User


@dataclass(frozen=True)
class Contact:
    household: Household

    @property
    def emails(self) -> list[str]:
        return [member.email for member in self.household.members.all() if member.is_active]

    @property
    def phones(self) -> list[str]:
        numbers = (address.phone for address in self.household.addresses.all())
        return list(dict.fromkeys(filter(None, numbers)))


def households_to_contact(ids: Iterable[int]) -> list[Household]:
    """Those that no mail can reach come first, as someone has to ring them."""
    members = Prefetch("members", User.objects.order_by("pk"))
    households = Household.objects.filter(pk__in=ids).prefetch_related(members, "addresses")
    return sorted(households, key=lambda each: (bool(Contact(each).emails), each.reference))

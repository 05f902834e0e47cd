from datetime import datetime

from django.utils.translation import gettext as _

from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.delivery.models import Address
from shop.delivery.postcodes import is_served

MAX_ADDRESSES = 20


def save_address(address: Address) -> Address:
    """Saving the same new address twice keeps one."""
    if address.pk is None:
        saved = Address.objects.filter(household=address.household_id)
        if twin := next((each for each in saved if each.label == address.label), None):
            return twin
        if len(saved) >= MAX_ADDRESSES:
            message = _("You can keep %d addresses. Please remove one first.")
            raise Refusal("too_many_addresses", message % MAX_ADDRESSES)
    address.save()
    return address


def remember_address(address: Address, now: datetime) -> None:
    """It is the first choice from now on. A saved one may have been edited or removed since."""
    Address.objects.filter(pk=address.pk or save_address(address).pk).update(last_used_at=now)


def require_deliverable(address: Address | None, household_id: int) -> Address:
    if address is None or address.household_id != household_id:
        raise Refusal("address_needed", _("Please give an address for the delivery."))
    require_served(address.postcode)
    return address


def require_served(postcode: str) -> None:
    if not is_served(postcode, current_shop().postcodes):
        raise Refusal("postcode_not_served", _("Sorry, we do not deliver to %s.") % postcode)

"""The households that a file's rows name, by reference or by email address."""

from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from shop.accounts.models import Household
from shop.imports.layouts.keys import derived_reference
from shop.imports.reading import cells
from shop.imports.reading.table import Table
from shop.imports.report import Report
from shop.members.attaching import attach_verified

SYNONYMS = {
    "household": "customer_id customer_number customer_no customer_code account_number customer",
    "email": "email_address e_mail e_mail_address customer_email billing_email mail",
}


def read_households(table: Table) -> tuple[Sequence[str], dict[str, str]]:
    """Each row's reference, and the address given for each. Check the problems first."""
    if "email" not in table.cells:
        return table.required("household", cells.identifier(100)), {}
    references = table.optional("household", cells.identifier(100))
    emails = table.optional("email", _email)
    # Later ones come first, so that the oldest has the last word.
    known = Household.objects.filter(email__in=set(filter(None, emails))).order_by("-pk")
    by_email = dict(known.values_list("email", "reference"))
    found: list[str] = []
    addresses: dict[str, str] = {}
    for index, (reference, email) in enumerate(zip(references, emails, strict=True)):
        if email and not reference:
            reference = by_email.get(email) or by_email.setdefault(email, derived_reference(email))
        if not (table.column("email")[index] or reference):
            column = "household" if "household" in table.cells else "email"
            table.refuse(index, column, _("it is empty; give a reference or an email address"))
        if reference and email and addresses.setdefault(reference, email) != email:
            table.refuse(index, "email", _("an earlier row gives %s another address") % reference)
        found.append(reference or "")
    return found, addresses


def attach(report: Report, household_ids: Collection[int]) -> None:
    if attached := attach_verified(household_ids):
        note = _("Joined to the accounts that verified their address: %s.")
        report.notes.append(note % f"{attached:,}")


def _email(cell: str) -> str:
    address = cells.line(254)(cell.lower())
    try:
        validate_email(address)
    except ValidationError:
        raise ValueError(_("%r is not an email address") % cell[:60]) from None
    return address

"""Customers become households with addresses: never accounts, and nobody is sent mail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from django.db.models import Model, prefetch_related_objects
from django.utils.translation import gettext as _

from shop.accounts.evidence import HISTORY
from shop.accounts.models import Household
from shop.core.models import Revision
from shop.delivery.addresses import MAX_ADDRESSES
from shop.delivery.models import Address
from shop.imports import bulk, households
from shop.imports.job import COMPARED, READ, Job
from shop.imports.layouts import shopify
from shop.imports.layouts.layout import Layout
from shop.imports.reading import cells
from shop.imports.reading.table import Table
from shop.imports.report import MAX_EXAMPLES, Entry, entry
from shop.members.attaching import lock_with_claimants, unclaimed
from shop.privacy.tombstones import deletion_days

ADDRESS_FIELDS = {"recipient": 100, "street": 200, "city": 100, "postcode": 12, "phone": 30}
PLACE = ("street", "city", "postcode")
LAYOUT = Layout(
    "customers",
    required=["household|email"],
    optional=["name", *ADDRESS_FIELDS],
    synonyms=households.SYNONYMS
    | {
        "name": "full_name customer_name first_name+last_name firstname+lastname forename+surname",
        "street": "address1+address2 address_1+address_2 address_line_1+address_line_2 "
        "address1 address_1 address_line_1 street_address address",
        "city": "town town_city town_or_city suburb",
        "postcode": "post_code postal_code zip zip_code",
        "phone": "phone_number telephone tel mobile",
    },
    exports=[shopify.CUSTOMERS],
)
BATCH_SIZE = 2000

M = TypeVar("M", bound=Model)
Values = dict[str, str]
Differences = dict[str, tuple[object, object]]


@dataclass
class Customer:
    index: int  # of its first row
    values: Values = field(default_factory=dict)
    addresses: list[Values] = field(default_factory=list)


def import_customers(job: Job) -> None:
    """A household has a row for each of its addresses. A blank cell erases nothing."""
    table = job.read(LAYOUT)
    if not job.dry_run:
        Revision.objects.hold(HISTORY)  # imports of orders add households too
    customers, emails = _read(job, table)
    _drop_deleted(job, table, customers, emails)
    listed = Household.objects.filter(reference__in=customers)
    if not job.dry_run:
        lock_with_claimants(listed, emails.values())
    stored = {each.reference: each for each in listed}
    prefetch_related_objects(list(stored.values()), "addresses")
    editable = set(unclaimed().filter(reference__in=customers).values_list("reference", flat=True))
    _refuse_twins(table, {key: customers[key] for key in customers.keys() - stored.keys()}, stored)

    report = job.report
    report.note(_("Left as they are, since they keep their own details"), stored.keys() - editable)
    touched: dict[str, Household] = {}
    addresses: list[Address] = []
    for reference, customer in job.track(customers.items(), READ, COMPARED):
        household = stored.get(reference) or Household(reference=reference)
        may_edit = reference in editable or not household.pk
        differences = _edit(household, customer, addresses, table) if may_edit else {}
        if not household.pk:
            report.added += 1
            _example(report.additions, household, {})
        elif differences:
            report.changed += 1
            _example(report.changes, household, differences)
        else:
            report.unchanged += 1
            continue
        touched[reference] = household
    table.problems.check()
    if not job.dry_run:
        _save(job, list(touched.values()), addresses)


def _read(job: Job, table: Table) -> tuple[dict[str, Customer], dict[str, str]]:
    """The customers, and their email addresses."""
    references, emails = households.read_households(table)
    names = table.optional("name", cells.line(200))
    parts = {name: table.optional(name, _part(most)) for name, most in ADDRESS_FIELDS.items()}
    table.problems.check()
    customers: dict[str, Customer] = {}
    partial = []
    for index, (reference, name) in enumerate(zip(references, names, strict=True)):
        customer = customers.setdefault(reference, Customer(index))
        if name:
            customer.values.setdefault("name", name)
        if reference in emails:
            customer.values["email"] = emails[reference]
        address = {part: value for part, each in parts.items() if (value := each[index])}
        if all(part in address for part in PLACE):
            customer.addresses.append(address)
            continue
        if phone := address.pop("phone", ""):
            customer.values.setdefault("phone", phone)
        if address:
            partial.append(_("row %s") % table.row_numbers[index])
    job.report.note(_("Addresses left out, for lack of street, city or postcode"), partial)
    return customers, emails


def _drop_deleted(
    job: Job, table: Table, customers: dict[str, Customer], emails: Mapping[str, str]
) -> None:
    deleted = [customers.pop(reference) for reference in deletion_days(customers, emails)]
    rows = [_("row %s") % table.row_numbers[customer.index] for customer in deleted]
    job.report.note(_("Customers who were deleted, left out"), rows)


def _part(most: int) -> Callable[[str], str]:
    return lambda cell: cells.identifier(most)(" ".join(cell.replace("\n", ", ").split()))


def _refuse_twins(table: Table, new: Mapping[str, Customer], listed: Mapping[str, object]) -> None:
    """A reference that a spreadsheet has reformatted would add its household a second time."""
    stored = Household.objects.values_list("reference", flat=True) if new else ()
    twins = {cells.loose(reference): reference for reference in stored if reference not in listed}
    for reference, customer in new.items():
        if twin := twins.get(cells.loose(reference)):
            cause = _("the shop has this household as %s; write it so, in a column of text") % twin
            table.refuse(customer.index, "household", cause)


def _edit(
    household: Household, customer: Customer, to_save: list[Address], table: Table
) -> Differences:
    differences = _set(household, customer.values)
    kept = list(household.addresses.all()) if household.pk else []
    matched: set[int] = set()
    for values in customer.addresses:
        if any(not _differing(each, values) for each in kept if id(each) in matched):
            continue
        place = {part: values[part] for part in PLACE}
        there = [each for each in kept if id(each) not in matched and _is_at(each, place)]
        if there:
            address = min(there, key=lambda each: len(_differing(each, values)))
            before = address.label
        else:
            addressee = household.name or household.email or household.reference
            address = Address(
                household=household, recipient=addressee[: ADDRESS_FIELDS["recipient"]]
            )
            kept.append(address)
            before = ""
        matched.add(id(address))
        if _set(address, values):
            differences["address"] = (before, address.label)
            to_save.append(address)
        if len(kept) > MAX_ADDRESSES:
            cause = _("a household can have %s addresses at most") % MAX_ADDRESSES
            table.refuse(customer.index, "street", cause)
            break
    return differences


def _is_at(address: Address, place: Values) -> bool:
    return all(cells.tidy(getattr(address, part)).lower() == place[part].lower() for part in place)


def _differing(row: object, values: Values) -> Values:
    return {name: new for name, new in values.items() if cells.tidy(getattr(row, name)) != new}


def _set(row: object, values: Values) -> Differences:
    differences: Differences = {}
    for name, new in _differing(row, values).items():
        differences[name] = (getattr(row, name), new)
        setattr(row, name, new)
    return differences


def _example(examples: list[Entry], household: Household, differences: Differences) -> None:
    if len(examples) < MAX_EXAMPLES:
        name = ", ".join(filter(None, [household.name, household.email]))
        examples.append(entry(household.reference, name, **differences))


def _save(job: Job, touched: Sequence[Household], addresses: Sequence[Address]) -> None:
    _store(Household, touched, ["name", "email", "phone"])
    job.progress((1 + COMPARED) / 2)
    _store(Address, addresses, list(ADDRESS_FIELDS))
    households.attach(job.report, [household.pk for household in touched])


def _store(model: type[M], rows: Sequence[M], fields: Sequence[str]) -> None:
    if known := [[row.pk, *(getattr(row, name) for name in fields)] for row in rows if row.pk]:
        bulk.update(model, fields, known)
    model._default_manager.bulk_create([row for row in rows if not row.pk], BATCH_SIZE)

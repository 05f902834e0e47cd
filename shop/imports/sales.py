"""A sale price with dates becomes a promotion, so that it begins and ends by the clock.

Another shop's export says all there is to say of its products' prices. So a sale that an earlier
export brought ends when a later one has the product without it.
"""

from collections.abc import Collection, Iterator, Mapping
from itertools import count

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.core.models import Revision
from shop.imports import bulk
from shop.imports.directory import name_key
from shop.imports.job import Job
from shop.imports.reading.table import Table
from shop.pricing.terms import Kind
from shop.promotions.history import Editor
from shop.promotions.models import ADD, CHANGE, Action, Change, Promotion, Via, scope_column
from shop.promotions.services import PROMOTIONS, editing_promotions, end_promotions

# Never translated: later imports know their sales by it.
PREFIX = "Sale: "
COLUMN_OF = {"amount": "sale_price", "first_day": "sale_first_day", "last_day": "sale_last_day"}

# For each product whose price the file gives in full: its sale, unsaved, if it has one.
Sales = Mapping[str, Promotion | None]


def read_sales(job: Job, table: Table) -> Sales:
    if "sale_price" not in table.cells:
        return {}
    today = current_shop().day_of(job.now)
    dates = job.dates(table, "sale_first_day", "sale_last_day")
    rows = zip(
        table.column("sku"),
        table.column("name"),
        table.optional("sale_price", job.numbers(table, "price", "sale_price").money),
        table.optional("sale_first_day", dates.day),
        table.optional("sale_last_day", dates.day),
        strict=True,
    )
    sales: dict[str, Promotion | None] = dict.fromkeys(table.column("sku"))
    for index, (sku, name, amount, first, last) in enumerate(rows):
        if amount is None or (last and last < today):
            continue
        sale = Promotion(kind=Kind.FIXED_PRICE, amount=amount, first_day=first, last_day=last)
        sale.name, sale.created_at = f"{PREFIX}{name[:100]} {_mark(sku, sale)}", job.now
        try:
            sale.clean()
        except ValidationError as error:
            for field, causes in error.message_dict.items():
                table.refuse(index, COLUMN_OF[field], " ".join(causes))
        sales[sku] = sale
    return sales


def hold_sales(job: Job, sales: Sales) -> None:
    """Before any product is locked, since revisions come first."""
    if sales and not job.dry_run:
        Revision.objects.hold(PROMOTIONS)


def import_sales(job: Job, sales: Sales) -> None:
    """Unless it is a dry run, the products have been written."""
    if not sales:
        return
    new = {sku: sale for sku, sale in sales.items() if sale}
    dropped = {}
    for sku, first_name, earlier in _earlier(sales):
        if (sale := sales[sku]) and _is_same(sku, sale, earlier, first_name):
            new.pop(sku, None)  # even if staff have paused or ended it
        elif not earlier.is_over(job.now):
            dropped[earlier.pk] = earlier.name
    if job.by and not job.by.has_perms([ADD, CHANGE]):
        job.report.note(_("Sale prices with dates left out, as you may not change promotions"), new)
        new = {}
    job.report.note(_("Sale prices with dates, kept as promotions"), new)
    job.report.note(_("Sales that end, as this export no longer has them"), dropped.values())
    job.report.besides += len(new) + len(dropped)
    editor = Editor(job.by, Via.IMPORT)
    if dropped and not job.dry_run:
        end_promotions(dropped, editor, job.now)
    if new and not job.dry_run:
        _add(new, editor)


def _mark(sku: str, sale: Promotion) -> str:
    return f"({sku}) until {sale.last_day}" if sale.last_day else f"({sku}) from {sale.first_day}"


def _is_same(sku: str, sale: Promotion, earlier: Promotion, first_name: str) -> bool:
    """The name that it was given keeps its last day, which ending it by hand overwrites."""
    same_terms = (earlier.amount, earlier.first_day) == (sale.amount, sale.first_day)
    return same_terms and _mark(sku, sale) in first_name


def _earlier(skus: Collection[str]) -> Iterator[tuple[str, str, Promotion]]:
    """The sales that imports have made for these products and not ended, with their first names.

    One that staff have given other products is theirs from then on.
    """
    imported = Change.objects.filter(via=Via.IMPORT)
    made = imported.filter(action=Action.CREATED, name__startswith=PREFIX)
    names = dict(made.values_list("promotion", "name"))
    promotions = (
        Promotion.objects.filter(pk__in=made.values("promotion"), kind=Kind.FIXED_PRICE)
        .filter(categories=None, brands=None)
        .exclude(Exists(imported.filter(action=Action.ENDED, promotion=OuterRef("pk"))))
        .annotate(skus=scope_column("products", "product__sku"))
    )
    for promotion in promotions:
        name = names.get(promotion.pk, "")
        match promotion.skus:
            case [sku] if sku in skus and (f"({sku}) until " in name or f"({sku}) from " in name):
                yield sku, name, promotion


def _add(sales: Mapping[str, Promotion], editor: Editor) -> None:
    # A file of promotions knows each by its name, so an ended namesake must not share it.
    taken = set(map(name_key, Promotion.objects.values_list("name", flat=True)))
    for sale in sales.values():
        numbered, name = (f"{sale.name} ({number})" for number in count(2)), sale.name
        while name_key(name) in taken:
            name = next(numbered)
        sale.name = name
    ids = dict(Product.objects.filter(sku__in=bulk.among(sales)).values_list("sku", "pk"))
    link = Promotion.products.through
    with editing_promotions(editor, ()):
        Promotion.objects.bulk_create(sales.values())
        link.objects.bulk_create(
            link(promotion_id=sale.pk, product_id=ids[sku]) for sku, sale in sales.items()
        )

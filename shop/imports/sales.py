"""A sale price with dates becomes a promotion, so that it begins and ends by the clock."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress

from django.db.models import F

from shop.core.current import current_shop
from shop.imports import bulk
from shop.imports.directory import name_key
from shop.imports.job import Job
from shop.imports.promotions import import_promotions
from shop.imports.reading.table import Table
from shop.imports.report import Report
from shop.pricing.terms import Kind
from shop.promotions.history import Editor
from shop.promotions.models import Promotion, Via
from shop.promotions.services import set_paused

PERMISSIONS = ("promotions.add_promotion", "promotions.change_promotion")
PREFIX = "Sale: "
COLUMN_OF = {"value": "sale_price", "first_day": "sale_first_day", "last_day": "sale_last_day"}


def has_sales(table: Table) -> bool:
    return "sale_price" in table.cells


def import_sales(job: Job, table: Table) -> None:
    """The table's products have been written."""
    today = current_shop().day_of(job.now)
    ends = table.optional("sale_last_day", job.dates(table, "sale_last_day").day)
    table.problems.check()
    pairs = zip(table.row_numbers, table.column("sale_price"), ends, strict=True)
    sales = table.without({row for row, price, end in pairs if not price or (end and end < today)})
    skus = sales.column("sku")
    if job.by and not job.by.has_perms(PERMISSIONS):
        job.report.note("Sale prices with dates left out, as you may not change promotions", skus)
        return
    rows = zip(*map(sales.column, ("name", "sku", "sale_first_day", "sale_last_day")), strict=True)
    # A promotion is known by its name, and next month's sale is another one.
    names = [
        f"{PREFIX}{name[:100]} ({sku}) {f'until {last[:10]}' if last else f'from {first[:10]}'}"
        for name, sku, first, last in rows
    ]
    cells = {column: sales.column(source) for column, source in COLUMN_OF.items()}
    promotions = replace(
        sales,
        cells=cells | {"name": names, "skus": skus, "kind": [Kind.FIXED_PRICE.value] * len(skus)},
        headings={column: table.headings.get(name, name) for column, name in COLUMN_OF.items()},
    )
    report = Report()
    import_promotions(replace(job, source=promotions, report=report))
    job.report.besides += report.added + report.changed
    job.report.note("Sale prices with dates, kept as promotions", skus)
    _pause_superseded(job, table, names)


def _pause_superseded(job: Job, table: Table, current: Collection[str]) -> None:
    """An earlier export's sale would run on beside one that has since been moved or renamed."""
    dated = compress(table.column("sku"), table.column("sale_price"))
    earlier = Promotion.objects.filter(
        kind=Kind.FIXED_PRICE, paused=False, name__startswith=PREFIX
    ).filter(products__sku__in=bulk.among(dated), name__contains=F("products__sku"))
    kept = set(map(name_key, current))
    running = {
        each.pk: each.name
        for each in earlier
        if name_key(each.name) not in kept and not each.is_over(job.now)
    }
    if running:
        set_paused(running, Editor(job.by, Via.IMPORT), job.now, paused=True)
    job.report.besides += len(running)
    job.report.note("Sales of an earlier export, now paused", running.values())

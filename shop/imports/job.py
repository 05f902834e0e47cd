"""What the three importers have in common."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from django.db import transaction

from shop.core.current import current_shop, open_shop
from shop.imports.reading.dates import Dates
from shop.imports.reading.numbers import Numbers
from shop.imports.reading.reader import Layout, read_table
from shop.imports.reading.table import Table


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    path: Path
    now: datetime
    dry_run: bool = False
    decimal_mark: str | None = None
    date_order: str | None = None
    report: Report = field(default_factory=Report)

    def read(self, layout: Layout) -> Table:
        table = read_table(self.path, layout)
        if unread := [name for name in table.cells if name not in layout]:
            self.report.notes.append(f"Columns not read: {', '.join(unread)}.")
        return table

    def numbers(self, table: Table, *columns: str) -> Numbers:
        return Numbers.settled_by(table.distinct(*columns), current_shop().money, self.decimal_mark)

    def dates(self, table: Table, *columns: str) -> Dates:
        return Dates.settled_by(table.distinct(*columns), current_shop().zone, self.date_order)


Importer = Callable[[Job], None]


def run_import(importer: Importer, job: Job) -> Report:
    """All or nothing. Raises FileError.

    An importer locks its revision before it compares, so that imports run one after the other.
    One that finds nothing to change is rolled back like a dry run, and makes no model stale.
    """
    with open_shop(), transaction.atomic():
        importer(job)
        transaction.set_rollback(job.dry_run or not (job.report.added or job.report.changed))
    return job.report

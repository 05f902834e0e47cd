"""What the three importers have in common."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from django.db import transaction

from shop.core.current import current_shop, open_shop
from shop.imports.cells import Dates, Numbers
from shop.imports.table import Table, read_table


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
    day_first: bool | None = None
    report: Report = field(default_factory=Report)

    def read(self, required: Collection[str], known: Callable[[str], bool]) -> Table:
        table = read_table(self.path, required)
        if ignored := [name for name in table.cells if name not in required and not known(name)]:
            self.report.notes.append(f"Columns not read: {', '.join(ignored)}.")
        return table

    def numbers(self, table: Table, *columns: str) -> Numbers:
        return Numbers.settled_by(table.distinct(*columns), current_shop().money, self.decimal_mark)

    def dates(self, table: Table, *columns: str) -> Dates:
        return Dates.settled_by(table.distinct(*columns), current_shop().zone, self.day_first)


Importer = Callable[[Job], None]


def run_import(importer: Importer, job: Job) -> Report:
    """All or nothing. A dry run does all the same work, and rolls it back. Raises FileError."""
    with open_shop(), transaction.atomic():
        importer(job)
        transaction.set_rollback(job.dry_run)
    return job.report

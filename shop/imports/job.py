"""What the importers have in common."""

import gc
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from django.db import transaction
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.core.current import current_shop, open_shop
from shop.core.errors import Refusal
from shop.imports.layouts.layout import Layout
from shop.imports.layouts.mapping import Choices, arrange
from shop.imports.problems import FileError, Problem
from shop.imports.reading.dates import Dates
from shop.imports.reading.numbers import Numbers
from shop.imports.reading.reader import choose_sheet, read_table
from shop.imports.reading.sheets import read_sheets
from shop.imports.reading.table import Table
from shop.imports.report import MAX_EXAMPLES, Refused, Report

T = TypeVar("T")

# The shares of an import's time that have passed after reading, and after comparing.
READ, COMPARED = 0.35, 0.5
PROGRESS_STEPS = 50
# An importer checks in stages, and stops at the first that finds a fault.
MAX_STAGES = 4


@dataclass(frozen=True)
class Job:
    # A file, its content, or cells that are in our own columns already.
    source: Path | bytes | Table
    now: datetime
    dry_run: bool = False
    decimal_mark: str | None = None
    date_order: str | None = None
    sheet: str = ""
    choices: Choices = field(default_factory=Choices)
    by: User | None = None
    # Hears the share that is done.
    progress: Callable[[float], None] = lambda share: None
    left_out: Collection[int] = ()
    report: Report = field(default_factory=Report)

    def read(self, layout: Layout) -> Table:
        if isinstance(self.source, Table):
            return self.source
        sheets = read_sheets(self.source)
        self.report.sheets = [name for name in sheets if name]
        self.report.sheet = choose_sheet(sheets, self.sheet, layout.things, layout.knows)
        if others := [name for name in sheets if name != self.report.sheet]:
            self.report.notes.append(_("Sheets not read: %s.") % ", ".join(others))
        table = read_table(
            sheets.pop(self.report.sheet),
            lambda name: name in self.choices.mapping or layout.knows(name),
            from_workbook=bool(self.report.sheet),
            progress=lambda share: self.progress(share * READ),
        )
        return arrange(table, layout, self.choices, self.report).without(self.left_out)

    def numbers(self, table: Table, *columns: str) -> Numbers:
        settled = Numbers.settled_by(
            table.distinct(*columns), current_shop().money, self.decimal_mark
        )
        return replace(settled, from_workbook=table.from_workbook)

    def dates(self, table: Table, *columns: str) -> Dates:
        return Dates.settled_by(table.distinct(*columns), current_shop().zone, self.date_order)

    def track(self, items: Collection[T], start: float, end: float) -> Iterator[T]:
        """The items, while progress goes from `start` to `end`."""
        step = max(1, len(items) // PROGRESS_STEPS)
        for done, item in enumerate(items):
            if done % step == 0:
                self.progress(start + (end - start) * done / len(items))
            yield item


Importer = Callable[[Job], None]


def run_import(importer: Importer, job: Job) -> Report:
    """All or nothing. Raises FileError.

    An importer locks its revision before it compares, so that imports run one after the other.
    One that finds nothing to change is rolled back like a dry run, and makes no model stale.
    """
    with _without_collector(), open_shop(), transaction.atomic():
        try:
            importer(job)
        except Refusal as refusal:
            raise FileError(refusal.message) from refusal
        transaction.set_rollback(job.dry_run or not job.report.writes)
    return job.report


@contextmanager
def _without_collector() -> Iterator[None]:
    """It would walk a file's millions of cells again and again, and find no cycle among them."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def review_import(importer: Importer, job: Job) -> Report:
    """As `run_import`, with the faults in the report, beside what the sound rows would do."""
    problems: list[Problem] = []
    rows: set[int] = set()
    for _stage in range(MAX_STAGES):
        job = replace(job, report=Report(), left_out=frozenset(rows))
        try:
            run_import(importer, job)
            break
        except FileError as error:
            if not error.problems.count:
                job.report.error = "" if rows else str(error)
            if error.problems.rows <= rows:
                break
            problems += error.problems.found
            rows |= error.problems.rows
            job = replace(job, dry_run=True)
    job.report.refused_count = len(rows)
    job.report.refused = [
        Refused(row=row, column=column, cause=cause)
        for row, column, cause in sorted(problems)[:MAX_EXAMPLES]
    ]
    return job.report

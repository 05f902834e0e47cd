import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from shop.core.current import open_shop
from shop.core.progress import progress_bars
from shop.imports.exports import Exporter, run_export
from shop.imports.job import Importer, Job, run_import
from shop.imports.layouts.mapping import Choices
from shop.imports.problems import MAX_LISTED, FileError
from shop.imports.reading.dates import ORDERS
from shop.imports.reading.numbers import DECIMAL_MARKS
from shop.imports.reading.reader import column_name
from shop.imports.report import Report


class ImportCommand(BaseCommand):
    importer: Importer
    things: StrOrPromise
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="check, but change nothing")

    def settings(self, options: dict[str, Any]) -> dict[str, Any]:
        """Further fields of the `Job`."""
        return {}

    @open_shop()
    def handle(self, *args: Any, **options: Any) -> None:
        bars = progress_bars()
        task = bars.add_task(str(self.things), total=1)
        job = Job(
            options["file"],
            timezone.now(),
            dry_run=options["dry_run"],
            progress=lambda share: bars.update(task, completed=share),
            **self.settings(options),
        )
        bars.disable, bars.live.transient = not bars.console.is_terminal, True
        try:
            with bars:
                report = run_import(self.importer, job)
        except FileError as error:
            raise CommandError(_("Nothing was imported.") + f"\n{error}") from error
        self.stdout.write("\n".join(self.summary(report)))
        if job.dry_run:
            self.stdout.write(_("That was a dry run: nothing was saved."))

    def summary(self, report: Report) -> Iterator[str]:
        counts = {name: f"{getattr(report, name):,}" for name in ("added", "changed", "unchanged")}
        wording = _("%(things)s: %(added)s added, %(changed)s changed, %(unchanged)s unchanged.")
        yield wording % {"things": self.things, **counts}
        if report.layout:
            yield _("Read as an export from %s.") % report.layout
        if report.ignored:
            yield _("Columns not read: %s.") % ", ".join(report.ignored)
        yield from report.notes
        if report.price_jumps:
            yield _("Large price changes: %s.") % f"{report.price_jump_count:,}"
            for jump in report.price_jumps[:MAX_LISTED]:
                yield "  " + _("%(sku)s %(name)s: %(old)s to %(new)s (%(percent)+d%%)") % jump
        if report.unmatched:
            yield _("Files that match no product: %s.") % f"{report.unmatched_count:,}"
            yield from (f"  {name}" for name in report.unmatched)


class TableImportCommand(ImportCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--decimal-mark", choices=DECIMAL_MARKS, help="settles numbers such as 1,234"
        )
        parser.add_argument("--date-order", choices=ORDERS, help="settles dates such as 03/04/2027")
        parser.add_argument("--sheet", default="", help="the sheet of a workbook to read")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            type=_pair,
            metavar="HEADING=COLUMN",
            help="read that heading as this column, or with no column, ignore it",
        )
        parser.add_argument("--guess", action="store_true", help="map other usual headings")

    def settings(self, options: dict[str, Any]) -> dict[str, Any]:
        return {
            "decimal_mark": DECIMAL_MARKS.get(options["decimal_mark"]),
            "date_order": options["date_order"],
            "sheet": options["sheet"],
            "choices": Choices(dict(options["map"]), options["guess"]),
        }


def _pair(argument: str) -> tuple[str, str]:
    heading, equals, column = argument.rpartition("=")
    if not equals:
        raise ArgumentTypeError("write it like 'Item code=sku'")
    return column_name(heading), column_name(column)


class ExportCommand(BaseCommand):
    exporter: Exporter
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            run_export(self.exporter, self.stdout)
            self.stdout.flush()
        except BrokenPipeError:
            # A reader such as `head` has seen enough. Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

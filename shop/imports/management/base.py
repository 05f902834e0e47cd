import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from shop.imports.exports import Exporter, run_export
from shop.imports.job import Importer, Job, run_import
from shop.imports.problems import FileError
from shop.imports.reading.dates import ORDERS

DECIMAL_MARKS = {"point": ".", "comma": ","}


class ImportCommand(BaseCommand):
    importer: Importer
    things: str
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a CSV file")
        parser.add_argument("--dry-run", action="store_true", help="check, but change nothing")
        parser.add_argument(
            "--decimal-mark", choices=DECIMAL_MARKS, help="settles numbers such as 1,234"
        )
        parser.add_argument("--date-order", choices=ORDERS, help="settles dates such as 03/04/2027")

    def handle(self, *args: Any, **options: Any) -> None:
        job = Job(
            options["file"],
            timezone.now(),
            dry_run=options["dry_run"],
            decimal_mark=DECIMAL_MARKS.get(options["decimal_mark"]),
            date_order=options["date_order"],
        )
        try:
            report = run_import(self.importer, job)
        except FileError as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        self.stdout.write(
            f"{self.things}: {report.added:,} added, {report.changed:,} changed, "
            f"{report.unchanged:,} unchanged."
        )
        for note in report.notes:
            self.stdout.write(note)
        if job.dry_run:
            self.stdout.write("That was a dry run: nothing was saved.")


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

import json
from datetime import date
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from evaluation.holdout import Holdout, TooLittleHistoryError, last_week_with_orders
from evaluation.subjects import SUBJECTS
from recommender.history import load_purchases
from recommender.knowledge import SETTINGS
from recommender.type_assignment import typed
from shop.catalogue.snapshot import current_catalogue


class Command(BaseCommand):
    help = "Measure the models against their rivals on this shop's own orders. Changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("subject", choices=SUBJECTS)
        parser.add_argument(
            "--cutoff",
            type=date.fromisoformat,
            metavar="DATE",
            help="fit on what came before this day (default: the last week with orders)",
        )
        parser.add_argument("--json", action="store_true", help="print {method: {measure: number}}")

    def handle(self, *args: Any, subject: str, cutoff: date | None, **options: Any) -> None:
        catalogue = typed(current_catalogue())
        purchases = load_purchases(catalogue)
        try:
            cutoff = cutoff or last_week_with_orders(purchases)
            holdout = Holdout(catalogue.listings, purchases, cutoff, SETTINGS)
            self.stderr.write(f"Scoring {len(holdout.cases):,} households from {cutoff} on.", str)
            report = SUBJECTS[subject](holdout)
        except TooLittleHistoryError as error:
            raise CommandError(error) from error
        self.stdout.write(json.dumps(report.means()) if options["json"] else report.text())

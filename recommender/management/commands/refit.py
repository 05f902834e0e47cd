from datetime import date
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from recommender.fitting import refit_household, refit_shop, stale_households
from shop.core.current import current_shop
from shop.core.progress import progress_bars


class Command(BaseCommand):
    help = "Fit the shop-wide models, then every household's model and tree."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--on", type=date.fromisoformat, metavar="DATE", help="as of this day (2027-03-31)"
        )

    def handle(self, *args: Any, on: date | None, verbosity: int, **options: Any) -> None:
        today = on or current_shop().day_of(timezone.now())
        with progress_bars() as bars:
            for day in bars.track([today], description="Learning the shop"):
                refit_shop(day)
            households = list(stale_households(today).values_list("pk", flat=True))
            for household_id in bars.track(households, description="Learning each household"):
                refit_household(household_id, today)
        if verbosity:
            self.stdout.write(f"Fitted the shop and {len(households):,} households, as of {today}.")

from functools import partial
from typing import Any

from django.core.management.base import CommandError, CommandParser

from recommender.household.tables import largest
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StoredHouseholdFit
from shop.catalogue.models import Product, SoldBy
from shop.imports.exports import Rows
from shop.imports.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write each household's likeliest next purchases as CSV, from the latest fit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--top", type=int, default=20, metavar="N", help="products a household (default: 20)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["top"] < 1:
            raise CommandError("--top must be 1 or more.")
        if not StoredHouseholdFit.objects.exists():
            raise CommandError("No household has a forecast yet. Run `larder refit` first.")
        self.exporter = partial(export_forecasts, options["top"])
        super().handle(*args, **options)


def export_forecasts(top: int) -> Rows:
    """Only what is on sale. As in an orders file, the quantity of weighed goods is in grams."""
    knowledge = current_knowledge()
    catalogue = knowledge.catalogue
    grams = {each.pk: each.step for each in Product.objects.exclude(sold_by=SoldBy.PIECE)}
    count = min(top, int(catalogue.on_sale.sum()))
    yield ["household", "sku", "probability", "quantity"]
    for stored in StoredHouseholdFit.objects.select_related("household").order_by("pk").iterator():
        fit = read_household_fit(stored)
        packs = dict(zip(fit.product_ids, fit.quantities, strict=True)) if fit else {}
        probabilities = knowledge.probabilities(fit) * catalogue.on_sale
        for row in largest(probabilities, count):
            listing = catalogue.listings[row]
            quantity = int(packs.get(listing.id, 1)) * grams.get(listing.id, 1)
            chance = f"{probabilities[row]:.6f}"
            yield stored.household.reference, listing.sku, chance, str(quantity)

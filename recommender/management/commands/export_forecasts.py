import csv
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from recommender.household.tables import largest
from recommender.knowledge import current_knowledge, read_household_fit
from recommender.models import StoredHouseholdFit
from shop.catalogue.models import Product, SoldBy
from shop.core.formulas import escape


class Command(BaseCommand):
    help = "Write each household's likeliest next purchases as CSV, from the latest fit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--top", type=int, default=20, metavar="N", help="products a household (default: 20)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["top"] < 1:
            raise CommandError("--top must be 1 or more.")
        fits = StoredHouseholdFit.objects.select_related("household").order_by("pk")
        if not fits.exists():
            raise CommandError("No household has a forecast yet. Run `larder refit` first.")
        knowledge = current_knowledge()
        catalogue = knowledge.catalogue
        grams = {each.pk: each.step for each in Product.objects.exclude(sold_by=SoldBy.PIECE)}
        count = min(options["top"], int(catalogue.on_sale.sum()))

        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["household", "sku", "probability", "quantity"])
        for stored in fits.iterator(200):
            fit = read_household_fit(stored)
            packs = dict(zip(fit.product_ids, fit.quantities, strict=True)) if fit else {}
            probabilities = knowledge.probabilities(fit) * catalogue.on_sale
            for row in largest(probabilities, count):
                listing = catalogue.listings[row]
                quantity = packs.get(listing.id, 1) * grams.get(listing.id, 1)
                names = escape(stored.household.reference), escape(listing.sku)
                writer.writerow([*names, f"{probabilities[row]:.6f}", quantity])

from shop.imports.management.base import ImportCommand
from shop.imports.promotions import import_promotions


class Command(ImportCommand):
    help = "Add and update promotions from a CSV file."
    importer = staticmethod(import_promotions)
    things = "Promotions"

from shop.imports.management.base import ImportCommand
from shop.imports.products import import_products


class Command(ImportCommand):
    help = "Add and update products from a CSV file."
    importer = staticmethod(import_products)
    things = "Products"

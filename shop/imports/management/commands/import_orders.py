from shop.imports.management.base import ImportCommand
from shop.imports.orders import import_orders


class Command(ImportCommand):
    help = "Load past orders from a CSV file."
    importer = staticmethod(import_orders)
    things = "Orders"

from shop.imports.exports import export_orders
from shop.imports.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the orders as CSV to standard output."
    exporter = staticmethod(export_orders)

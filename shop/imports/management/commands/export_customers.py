from shop.imports.exports import export_customers
from shop.imports.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the customers as CSV to standard output."
    exporter = staticmethod(export_customers)

from shop.imports.exports import export_products
from shop.imports.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the products as CSV to standard output."
    exporter = staticmethod(export_products)

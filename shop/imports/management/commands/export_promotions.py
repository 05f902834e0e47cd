from shop.imports.exports import export_promotions
from shop.imports.management.base import ExportCommand


class Command(ExportCommand):
    help = "Write the promotions as CSV to standard output."
    exporter = staticmethod(export_promotions)

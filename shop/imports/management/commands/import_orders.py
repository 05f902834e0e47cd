from django.utils.translation import gettext_lazy as _

from shop.imports.management.base import TableImportCommand
from shop.imports.orders import import_orders


class Command(TableImportCommand):
    help = "Load past orders from a CSV file or a workbook."
    importer = staticmethod(import_orders)
    things = _("Orders")

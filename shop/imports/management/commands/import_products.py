from django.utils.translation import gettext_lazy as _

from shop.imports.management.base import TableImportCommand
from shop.imports.products import import_products


class Command(TableImportCommand):
    help = "Add and update products from a CSV file or a workbook."
    importer = staticmethod(import_products)
    things = _("Products")

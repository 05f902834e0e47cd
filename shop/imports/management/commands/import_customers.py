from django.utils.translation import gettext_lazy as _

from shop.imports.customers import import_customers
from shop.imports.management.base import TableImportCommand


class Command(TableImportCommand):
    help = "Add and update customers from a CSV file or a workbook."
    importer = staticmethod(import_customers)
    things = _("Customers")

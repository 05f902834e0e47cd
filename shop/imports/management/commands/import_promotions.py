from django.utils.translation import gettext_lazy as _

from shop.imports.management.base import TableImportCommand
from shop.imports.promotions import import_promotions


class Command(TableImportCommand):
    help = "Add and update promotions from a CSV file or a workbook."
    importer = staticmethod(import_promotions)
    things = _("Promotions")

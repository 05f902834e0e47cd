from django.utils.translation import gettext_lazy as _

from shop.imports.management.base import ImportCommand
from shop.imports.photos import import_photos


class Command(ImportCommand):
    help = "Give products the photos in a ZIP archive, by SKU or by file name."
    importer = staticmethod(import_photos)
    things = _("Photos")

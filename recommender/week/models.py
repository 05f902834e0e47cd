from django.utils.translation import gettext_lazy as _

from shop.catalogue.models import Product


class ExpectedSale(Product):
    """Gives the outlook its place, and its permission, in the admin."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = verbose_name_plural = _("next week's demand")

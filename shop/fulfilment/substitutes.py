"""What may stand in for a product in one household's order."""

from functools import cached_property

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.catalogue.snapshot import current_catalogue
from shop.catalogue.substitutes import likeliest_substitutes
from shop.core.errors import Refusal
from shop.orders.models import LEARNABLE, Order, OrderLine
from shop.orders.received import familiar_products

SUGGESTIONS = 5


class Substitutes:
    def __init__(self, order: Order) -> None:
        self.order = order
        self.screen = order.household.screen(current_catalogue())

    @cached_property
    def habits(self) -> dict[int, int]:
        """In how many of the household's orders each product id is."""
        orders = Order.objects.filter(LEARNABLE, household=self.order.household_id)
        kept = OrderLine.objects.filter(order__in=orders).order_by()
        return dict(kept.values_list("product").annotate(Count("order", distinct=True)))

    @cached_property
    def familiar(self) -> set[int]:
        return familiar_products(self.order.household_id)

    def suggest(self, original: Product) -> list[Product]:
        def fits(other: Product) -> bool:
            return other.weighed == original.weighed and not self.objection(original, other)

        return likeliest_substitutes(original, self.screen, self.habits, fits)[:SUGGESTIONS]

    def objection(self, original: Product, other: Product) -> str:
        """Why the other cannot stand in for the original, if it cannot."""
        if not self.order.allows_substitute(original.pk):
            return _("The household wants no substitute for %s.") % original.title
        if other == original:
            return _("%s cannot stand in for itself.") % other.title
        if not other.on_sale:
            return _("%s is not on sale.") % other.title
        if (other.min_age or 0) > min(original.min_age or 0, self.order.min_age):
            return _("%s has a greater age limit.") % other.title
        screen = self.screen.asking_for(original)
        if screen.may_add(other, familiar=other.pk in self.familiar):
            return ""
        if screen.welcomes(other):
            text = _("The household has allergies, and the allergens of %s are unknown.")
            return text % other.title
        avoided = _("The household avoids %s.") % other.title
        return f"{avoided} {screen.warnings(other)}".strip()


def find_product(code: str) -> Product:
    """By its SKU or else its barcode, as typed or scanned."""
    found = Product.objects.for_pricing().filter(Q(sku=code) | Q(barcode=code))
    matches = [each for each in found if each.sku == code] or list(found)
    if not matches:
        raise Refusal("unknown_product", _("No product has the SKU or barcode %s.") % code)
    if len(matches) > 1:
        raise Refusal("unknown_product", _("Several products have that barcode. Give the SKU."))
    return matches[0]

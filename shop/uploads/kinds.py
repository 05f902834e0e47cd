"""What can be imported, and by whom."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from shop.accounts.models import User
from shop.imports import customers, exports, orders, photos, product_columns, products, promotions
from shop.imports.job import Importer
from shop.imports.layouts.layout import Layout
from shop.uploads.models import Subject


@dataclass(frozen=True)
class Kind:
    app: str
    model: str
    importer: Importer
    layout: Layout | None = None
    exporter: exports.Exporter | None = None

    @property
    def permissions(self) -> list[str]:
        return [f"{self.app}.{action}_{self.model}" for action in ("add", "change")]


KINDS: dict[str, Kind] = {
    Subject.PRODUCTS: Kind(
        "catalogue",
        "product",
        products.import_products,
        product_columns.LAYOUT,
        exports.export_products,
    ),
    Subject.PHOTOS: Kind("catalogue", "product", photos.import_photos),
    Subject.CUSTOMERS: Kind(
        "accounts",
        "household",
        customers.import_customers,
        customers.LAYOUT,
        exports.export_customers,
    ),
    Subject.ORDERS: Kind(
        "orders", "order", orders.import_orders, orders.LAYOUT, exports.export_orders
    ),
    Subject.PROMOTIONS: Kind(
        "promotions",
        "promotion",
        promotions.import_promotions,
        promotions.LAYOUT,
        exports.export_promotions,
    ),
}


def kinds_for(user: User | AnonymousUser) -> list[Subject]:
    """Those that the user may import, and so also export and see the uploads of."""
    return [each for each in Subject if user.is_staff and user.has_perms(KINDS[each].permissions)]


def may_import(request: HttpRequest) -> bool:
    return bool(kinds_for(request.user))

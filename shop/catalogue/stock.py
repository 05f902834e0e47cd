"""What is on hand, and what open orders hold of it. Callers have locked the products."""

from collections.abc import Mapping

from django.db import connection
from django.utils.translation import gettext as _

from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.core.errors import Refusal


def shortage(product: Product, wanted: int, held: int = 0) -> str:
    """Why that much cannot be had, if it cannot. `held` is what the asker has reserved already."""
    most = min(held + product.available, product.max_quantity)
    if wanted <= most:
        return ""
    words = {"product": product.title, "most": quantity_label(most, product.sold_by)}
    if not product.on_sale:
        return _("%(product)s is no longer sold.") % words
    if not most:
        return _("%(product)s is sold out.") % words
    if most == product.max_quantity:
        return _("You can order up to %(most)s of %(product)s.") % words
    return _("We only have %(most)s of %(product)s.") % words


def require_available(wanted: Mapping[Product, int], held: Mapping[int, int]) -> None:
    problems = [shortage(each, amount, held.get(each.pk, 0)) for each, amount in wanted.items()]
    if any(problems):
        raise Refusal("unavailable", " ".join(filter(None, problems)))


def reserve(changes: Mapping[int, int]) -> None:
    """Add to what is reserved of each product id; a negative change releases."""
    _update(changes, "reserved = reserved + change")


def restock(changes: Mapping[int, int]) -> None:
    """Add to what is on hand of each product id that is tracked; a negative change takes off."""
    _update(changes, "stock = stock + change")


def _update(changes: Mapping[int, int], assignments: str) -> None:
    # One statement of one shape, where the ORM would build a CASE with a branch per product.
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {Product._meta.db_table} SET {assignments}"
            " FROM unnest(%s::bigint[], %s::bigint[]) AS changes (product_id, change)"
            " WHERE id = product_id AND change <> 0",
            [list(changes), list(changes.values())],
        )

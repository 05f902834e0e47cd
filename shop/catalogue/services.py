"""Every change to the catalogue goes through here, so that every process hears of it."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Q

from shop.catalogue.models import Brand, Category, PriceChange, Product, ProductType
from shop.catalogue.snapshot import CATALOGUE
from shop.catalogue.type_directory import TypeDirectory
from shop.core.locks import lock
from shop.core.models import Revision

# What processes keep in memory: a `Listing`, and the unit that prices are sorted by. Other fields
# are read as of each request.
LISTED_FIELDS = frozenset(
    {"sku", "barcode", "name", "brand", "category", "type", "size"}
    | {"labels", "attributes", "on_sale", "sold_by"}
    | {"holds", "sensitive", "contains", "may_contain", "allergens_complete", "min_age"}
)
BATCH_SIZE = 2000

# Some of a product's fields, by their names in the database.
Values = dict[str, Any]


@transaction.atomic
def save_products(products: Sequence[Product], fields: Collection[str], now: datetime) -> None:
    """Add the new products, and write only the named fields of the others.

    So a form that was open while an order came in cannot put back an old stock figure.
    """
    new = [product for product in products if product.pk is None]
    known = [product for product in products if product.pk is not None and fields]
    fields = set(fields)
    relisted = known if changes_listing(fields) else []
    stamp_listings([vars(each) for each in new], [vars(each) for each in relisted])
    if relisted:
        fields.add("revision")
    stored = Product.objects.filter(pk__in=[product.pk for product in known])
    locked = {product.pk: product for product in lock(stored.only("price", "recalled"))}
    for product in known:
        if "recalled" not in fields:
            product.recalled = locked[product.pk].recalled
        product.on_sale &= not product.recalled
    Product.objects.bulk_create(new, BATCH_SIZE)
    if known:
        Product.objects.bulk_create(
            known, BATCH_SIZE, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )
    if "price" in fields:
        record_prices([(each.pk, locked[each.pk].price, each.price) for each in known], now)


def lock_catalogue() -> None:
    """Take turns with other changes to the catalogue, without saying that it has changed."""
    Revision.objects.hold(CATALOGUE)


def changes_listing(fields: Iterable[str]) -> bool:
    return any(name.removesuffix("_id") in LISTED_FIELDS for name in fields)


def stamp_listings(new: Sequence[Values], relisted: Sequence[Values]) -> None:
    """Give products that are about to be written the next revision, and new ones a type.

    Call it before locking any product, or after `lock_catalogue`.
    """
    if new or relisted:
        revision = Revision.objects.advance(CATALOGUE)
        for values in (*new, *relisted):
            values["revision"] = revision
    if new:
        types = TypeDirectory().provisional(values.get("category_id") for values in new)
        for values in new:
            values["mined_type_id"] = types.get(values.get("category_id"))


def record_prices(prices: Iterable[tuple[int, int, int]], now: datetime) -> None:
    """Add each (product id, old price, new price) to the history, if the two differ."""
    if changes := [(pk, old, new) for pk, old, new in prices if old != new]:
        # One statement, and no instances, for a price list of any length.
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {PriceChange._meta.db_table}"
                " (changed_at, product_id, old_price, new_price)"
                " SELECT %s, * FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[])",
                [now, *map(list, zip(*changes, strict=True))],
            )


def set_on_sale(products: Iterable[Product], *, on_sale: bool, now: datetime) -> None:
    changing = [product for product in products if product.on_sale != on_sale]
    for product in changing:
        product.on_sale = on_sale
    save_products(changing, ["on_sale"], now)


@transaction.atomic
def save_category(category: Category) -> None:
    revision = Revision.objects.advance(CATALOGUE)
    # Again under the lock: two moves that are each sound could together make a loop.
    if category.parent_id:
        category.parent = Category.objects.get(pk=category.parent_id)
    category.clean()
    category.save()
    _relist(revision, category__in=list(chain.from_iterable(category.levels())))


@transaction.atomic
def save_brand(brand: Brand) -> None:
    revision = Revision.objects.advance(CATALOGUE)
    brand.save()
    _relist(revision, brand=brand)


@transaction.atomic
def save_type(product_type: ProductType) -> None:
    revision = Revision.objects.advance(CATALOGUE)
    product_type.save()
    _relist(
        revision, pk__in=Product.objects.filter(Q(type=product_type) | Q(mined_type=product_type))
    )


@transaction.atomic
def correct_types(products: Sequence[Product], name: str, now: datetime) -> None:
    """Give the products the type of this name, new or not. Without a name, their mined types."""
    lock_catalogue()
    type_id = TypeDirectory().named([name])[name] if name else None
    for product in products:
        product.type_id = type_id
    save_products(products, ["type"], now)


def _relist(revision: int, **lookup: object) -> None:
    products = Product.objects.filter(**lookup)
    lock(products.only("pk"))
    products.update(revision=revision)

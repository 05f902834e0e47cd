"""Every change to the catalogue goes through here, so that every process hears of it."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain

from django.db import transaction
from django.db.models import Q

from shop.catalogue.models import Brand, Category, PriceChange, Product, ProductType
from shop.catalogue.snapshot import CATALOGUE
from shop.catalogue.type_directory import TypeDirectory
from shop.core.locks import lock
from shop.core.models import Revision

# What a `Listing` is made of. Other fields are read as of each request.
LISTED_FIELDS = frozenset(
    {"sku", "barcode", "name", "brand", "category", "type", "size"}
    | {"labels", "attributes", "on_sale"}
)
BATCH_SIZE = 2000


@transaction.atomic
def save_products(products: Sequence[Product], fields: Collection[str], now: datetime) -> None:
    """Add the new products, and write only the named fields of the others.

    So a form that was open while an order came in cannot put back an old stock figure.
    """
    new = [product for product in products if product.pk is None]
    known = [product for product in products if product.pk is not None and fields]
    fields = set(fields)
    if new or (known and fields & LISTED_FIELDS):
        revision = Revision.objects.advance(CATALOGUE)
        fields.add("revision")
        for product in products:
            product.revision = revision
    if new:
        types = TypeDirectory().provisional(product.category_id for product in new)
        for product in new:
            product.mined_type_id = types.get(product.category_id)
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
        changes = [
            PriceChange(product=product, changed_at=now, old_price=old, new_price=product.price)
            for product in known
            if (old := locked[product.pk].price) != product.price
        ]
        PriceChange.objects.bulk_create(changes, BATCH_SIZE)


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
    Revision.objects.advance(CATALOGUE)
    type_id = TypeDirectory().named([name])[name] if name else None
    for product in products:
        product.type_id = type_id
    save_products(products, ["type"], now)


def _relist(revision: int, **lookup: object) -> None:
    products = Product.objects.filter(**lookup)
    lock(products.only("pk"))
    products.update(revision=revision)

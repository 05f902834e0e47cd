"""The grocer's products and one shopper, in Oscar's tables. There are no offers."""

import csv
import json
import shutil

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.db import connection, transaction
from django.test import Client
from django.utils.text import slugify
from oscar.apps.address.models import Country
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductCategory, ProductClass
from oscar.apps.partner.models import Partner, StockRecord


def introduce(sku: str) -> None:
    """Stock the shop if it is empty. Print what a client needs to shop for this product."""
    if not Product.objects.exists():
        _stock()
        with connection.cursor() as cursor:
            cursor.execute("REFRESH MATERIALIZED VIEW catalogue_product_category_hierarchy")
            cursor.execute("VACUUM ANALYZE")
    user, product, client = User.objects.get(), Product.objects.get(upc=sku), Client()
    client.force_login(user)
    known = {
        "session": client.session.session_key,
        "address": user.addresses.get().pk,
        "product": product.pk,
        "page": product.get_absolute_url(),
    }
    print(json.dumps(known))


@transaction.atomic
def _stock() -> None:
    with (settings.FOLDER / "products.csv").open() as file:
        rows = list(csv.DictReader(file))
    # Oscar draws its whole tree on a page, so it gets departments and aisles, and no third level.
    aisles = [row["category"].rpartition(" > ")[0] for row in rows]
    categories = {aisle: create_from_breadcrumbs(aisle) for aisle in sorted(set(aisles))}
    groceries = ProductClass.objects.create(name="Groceries")
    grocer = Partner.objects.create(name="Grocer")
    products = Product.objects.bulk_create(
        Product(upc=r["sku"], title=r["name"], slug=slugify(r["name"]), product_class=groceries)
        for r in rows
    )
    ProductCategory.objects.bulk_create(
        ProductCategory(product=product, category=categories[aisle])
        for product, aisle in zip(products, aisles, strict=True)
    )
    StockRecord.objects.bulk_create(
        StockRecord(
            product=product,
            partner=grocer,
            partner_sku=row["sku"],
            price=row["price"],
            num_in_stock=row["stock"],
        )
        for product, row in zip(products, rows, strict=True)
    )
    country = Country.objects.create(iso_3166_1_a2="US", name="US", is_shipping_country=True)
    user = User.objects.create_user("shopper", "shopper@example.com")
    user.addresses.create(last_name="Shopper", line1="1 Road", postcode="00000", country=country)
    # Without it, each missing photo is looked for again.
    shutil.copy(finders.find("oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)

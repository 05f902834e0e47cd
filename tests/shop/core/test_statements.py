from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext

from shop.catalogue.models import Product
from shop.core.locks import locking
from shop.core.statements import statement
from tests import factories

pytestmark = pytest.mark.django_db


def priced(ids, floor):
    products = Product.objects.for_pricing().exclude(name__contains="100%")
    return products.filter(pk__any=ids, price__gte=floor).order_by("-price")


def test_a_statement_gives_the_rows_of_its_queryset_for_any_arguments(django_assert_num_queries):
    ids = [factories.product(price=price, maker="Own").pk for price in (100, 200, 300)]
    compiled = statement(priced)

    for arguments in [(ids, 0), (ids[:2], 150), ([], 0), ([2**62], 0), (ids, 301)]:
        expected = [(each.pk, each.title, each.old_prices) for each in priced(*arguments)]
        with django_assert_num_queries(1):
            rows = compiled(*arguments)
            assert [(each.pk, each.title, each.old_prices) for each in rows] == expected
    assert [each.price for each in compiled(ids, 150)] == [300, 200]


def test_it_is_built_once_and_read_afresh():
    builds = []

    @statement
    def prices(sku):
        builds.append(sku)
        return Product.objects.filter(sku=sku).values_list("price", flat=True)

    product = factories.product(price=100)
    assert prices(product.sku) == [100]
    Product.objects.update(price=150)
    assert prices(product.sku) == [150]
    assert len(builds) == 1


def test_django_compiles_nothing_after_the_first_call(monkeypatch):
    """It rests on Django's private ways, so a new release must not quietly make it slow."""
    product = factories.product()
    by_id = statement(lambda pk: Product.objects.filter(pk=pk))
    by_id(0)
    monkeypatch.delattr(SQLCompiler, "as_sql")
    assert by_id(product.pk) == [product]


def test_postgresql_prepares_a_statement_and_no_other_query():
    statement(lambda pk: Product.objects.filter(pk=pk).values("barcode"))(1)
    list(Product.objects.filter(pk=1).values("photo_name"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT string_agg(statement, ' ') FROM pg_prepared_statements")
        [prepared] = cursor.fetchone()
    assert ('AS "barcode"' in prepared, 'AS "photo_name"' in prepared) == (True, False)


def test_a_statement_can_lock():
    product = factories.product()
    locked = statement(lambda pk: locking(Product.objects.filter(pk=pk)))
    with CaptureQueriesContext(connection) as queries:
        assert (locked(0), locked(product.pk)) == ([], [product])
    assert all("FOR NO KEY UPDATE" in query["sql"] for query in queries)


def test_an_argument_stays_text():
    factories.product()
    named = statement(lambda name: Product.objects.filter(name=name))
    assert named("' OR 1=1 -- %s") == []


def test_each_thread_uses_its_own_connection():
    product = factories.product()  # not committed, so no other connection sees it
    by_id = statement(lambda pk: Product.objects.filter(pk=pk))

    def elsewhere():
        try:
            return by_id(product.pk)
        finally:
            connection.close()

    assert by_id(product.pk) == [product]
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(elsewhere).result() == []

"""The products that past orders name. Those that the shop no longer has are kept as withdrawn."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.catalogue.services import lock_catalogue, save_products
from shop.imports.job import Job
from shop.imports.layouts.keys import derived_sku
from shop.imports.reading import cells
from shop.imports.reading.table import Table

MAX_NAME = 200


def read_products(job: Job, table: Table) -> tuple[Sequence[int], Collection[Product]]:
    """Each row's product id, and those products. Call it before taking any other lock."""
    if "product" in table.cells:
        table = replace(table, cells=table.cells | {"sku": _skus_by_name(table)})
    skus = table.required("sku", cells.identifier(64))
    table.problems.check()
    products = Product.objects.select_related("brand").only(
        "sku", "name", "size", "sold_by", "brand__name"
    )
    found = products.in_bulk(set(skus), field_name="sku")
    if len(found) < len(set(skus)):
        lock_catalogue()
        found = products.in_bulk(set(skus), field_name="sku")
        found |= _withdrawn(job, table, skus, found)
    ids = {sku: product.pk for sku, product in found.items()}
    return [ids[sku] for sku in skus], found.values()


def _skus_by_name(table: Table) -> list[str]:
    """A line without a SKU is for the one product of its name; on sale, if there are several."""
    stored = Product.objects.values_list("sku", "name", "size", "on_sale")
    known = set()
    namesakes: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for sku, name, size, on_sale in stored:
        known.add(sku)
        for words in (_words(name), _words(f"{name} {size}")):
            namesakes[words][sku] = on_sale

    def find(sku: str, name: str) -> str:
        if sku in known or not name:
            return sku
        # A SKU that variants shared became the start of each one's own.
        start = sku and f"{derived_sku(sku)}-"
        found = {
            each: sold for each, sold in namesakes[_words(name)].items() if each.startswith(start)
        }
        best = [each for each in found if found[each]] or list(found)
        return best[0] if len(best) == 1 else sku or derived_sku("past", name)

    pairs = list(zip(table.column("sku"), table.column("product"), strict=True))
    skus = {pair: find(*pair) for pair in set(pairs)}
    return [skus[pair] for pair in pairs]


def _words(name: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", name.lower())))


def _withdrawn(
    job: Job, table: Table, skus: Sequence[str], found: Mapping[str, Product]
) -> dict[str, Product]:
    first: dict[str, int] = {}
    for index, sku in enumerate(skus):
        if sku not in found:
            first.setdefault(sku, index)
    _refuse_mistakes(table, first, found)
    names = table.column("product")
    new = {
        sku: Product(
            sku=sku, name=" ".join(names[at].split())[:MAX_NAME] or sku, price=0, on_sale=False
        )
        for sku, at in first.items()
    }
    save_products(list(new.values()), [], job.now)
    job.report.note(_("Products that the shop does not have, kept as withdrawn"), new)
    return new


def _refuse_mistakes(table: Table, unknown: Mapping[str, int], found: Collection[str]) -> None:
    """No product at all is known when the files come in the wrong order, or a column is wrong."""
    twins = {cells.loose(sku): sku for sku in Product.objects.values_list("sku", flat=True)}
    names = table.column("product")
    for sku, index in unknown.items():
        if twin := twins.get(cells.loose(sku)):
            cause = _("the shop has this product as %s; write it so, in a column of text") % twin
            table.refuse(index, "sku", cause)
        elif not twins or not (found or names[index]):
            table.refuse(index, "sku", _("there is no product %r; import the products first") % sku)
    table.problems.check()

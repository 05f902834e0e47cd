"""Adds and updates promotions by name. A blank cell, or a missing column, erases nothing."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from shop.catalogue.models import Product
from shop.imports import cells
from shop.imports.directory import Brands, Categories
from shop.imports.job import Job
from shop.imports.table import Table
from shop.pricing.terms import Kind
from shop.promotions.models import MAX_GROUP, TERMS, Promotion, normal_code, require_scope
from shop.promotions.services import EDITABLE_FIELDS, editing_promotions

NUMBER_COLUMNS = ("value", "buy", "pay", "min_spend", "limit_per_household", "limit_total")
DATE_COLUMNS = ("first_day", "last_day")
OTHER_COLUMNS = ("skus", "category", "brand", "code")
SCOPES = ("products", "categories", "brands")
COLUMN_OF = {"percent": "value", "amount": "value", NON_FIELD_ERRORS: "skus"}

# The ids of products, categories and brands.
Scope = tuple[set[int], ...]


def import_promotions(job: Job) -> None:
    known_columns = {*NUMBER_COLUMNS, *DATE_COLUMNS, *OTHER_COLUMNS}
    table = job.read(["name", "kind"], known_columns.__contains__)
    columns, scopes = _read_terms(job, table), _read_scopes(table)
    table.problems.check()

    with editing_promotions():
        stored: defaultdict[str, list[Promotion]] = defaultdict(list)
        for promotion in Promotion.objects.prefetch_related(*SCOPES):
            stored[promotion.name.lower()].append(promotion)
        codes = {each.code: name for name, group in stored.items() for each in group if each.code}
        touched = []
        for index in table.first_of_each("name", [name.lower() for name in columns["name"]]):
            name = columns["name"][index].lower()
            promotion, *namesakes = stored[name] or [Promotion()]
            if namesakes:
                table.refuse(index, "name", "several promotions have this name; rename them first")
            before = _state(promotion)
            scope = scopes[index] if any(scopes[index]) else before[1]
            _update(table, index, promotion, columns, scope)
            if promotion.code and codes.setdefault(promotion.code, name) != name:
                table.refuse(index, "code", f"another promotion has the code {promotion.code}")
            if before == (_state(promotion)[0], scope):
                job.report.unchanged += 1
            else:
                touched.append((promotion, scope))
        table.problems.check()
        _save(job, touched)


def _read_terms(job: Job, table: Table) -> dict[str, Sequence[Any]]:
    numbers, dates = job.numbers(table, *NUMBER_COLUMNS), job.dates(table, *DATE_COLUMNS)
    kinds = table.required("kind", cells.choice({kind.value: kind.value for kind in Kind}))
    columns: dict[str, Sequence[Any]] = {
        "name": table.required("name", cells.line(200)),
        "kind": kinds,
        "buy": table.optional("buy", numbers.whole(2, MAX_GROUP)),
        "pay": table.optional("pay", numbers.whole(1, MAX_GROUP)),
        "min_spend": table.optional("min_spend", numbers.money),
        "code": table.optional("code", lambda cell: cells.identifier(40)(normal_code(cell))),
        "limit_per_household": table.optional("limit_per_household", numbers.whole(1, 10**9)),
        "limit_total": table.optional("limit_total", numbers.whole(1, 10**9)),
        **{column: table.optional(column, dates.day) for column in DATE_COLUMNS},
    }
    # The one column is a percentage or an amount, as the row's kind has it.
    values = table.cells.get("value", [""] * len(table))
    for term, parse in (("percent", numbers.percent), ("amount", numbers.money)):
        own = [v if term in TERMS.get(k, ()) else "" for k, v in zip(kinds, values, strict=True)]
        part = Table(table.row_numbers, {"value": own}, table.problems)
        columns[term] = part.optional("value", parse)
    return columns


def _read_scopes(table: Table) -> list[Scope]:
    ids = dict(Product.objects.values_list("sku", "pk"))

    def products(cell: str) -> set[int]:
        skus = [cell] if cell in ids else [s if s in ids else s.strip(",;") for s in cell.split()]
        if unknown := [sku for sku in skus if sku not in ids]:
            raise ValueError(f"there is no product {unknown[0][:64]!r}; import the products first")
        return {ids[sku] for sku in skus}

    return [
        (skus or set(), {category} if category else set(), {brand} if brand else set())
        for skus, category, brand in zip(
            table.optional("skus", products),
            table.optional("category", Categories().find),
            table.optional("brand", Brands().find),
            strict=True,
        )
    ]


def _state(promotion: Promotion) -> tuple[list[object], Scope]:
    scope = tuple(
        {each.pk for each in getattr(promotion, name).all()} if promotion.pk else set()
        for name in SCOPES
    )
    return [getattr(promotion, name) for name in EDITABLE_FIELDS], scope


def _update(
    table: Table, index: int, promotion: Promotion, columns: dict[str, Sequence[Any]], scope: Scope
) -> None:
    for name, values in columns.items():
        if values[index] is not None:
            setattr(promotion, name, values[index])
    try:
        promotion.clean()
        require_scope(promotion.kind, *scope)
    except ValidationError as error:
        for name, causes in ValidationError(error.update_error_dict({})).message_dict.items():
            table.refuse(index, COLUMN_OF.get(name, name), " ".join(causes))


def _save(job: Job, touched: Sequence[tuple[Promotion, Scope]]) -> None:
    new = [promotion for promotion, _ in touched if promotion.pk is None]
    changed = [promotion for promotion, _ in touched if promotion.pk is not None]
    job.report.added, job.report.changed = len(new), len(changed)
    for promotion in sorted(changed, key=lambda promotion: promotion.pk):
        promotion.save(update_fields=EDITABLE_FIELDS)
    for promotion in new:
        promotion.created_at = job.now
    Promotion.objects.bulk_create(new)
    for position, name in enumerate(SCOPES):
        relation = getattr(Promotion, name)
        target = f"{relation.field.m2m_reverse_field_name()}_id"
        relation.through.objects.filter(promotion__in=changed).delete()
        relation.through.objects.bulk_create(
            relation.through(promotion_id=promotion.pk, **{target: pk})
            for promotion, scope in touched
            for pk in sorted(scope[position])
        )

"""Adds and updates promotions by name. A blank cell, or a missing column, erases nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.core.current import format_money
from shop.core.locks import lock
from shop.imports.directory import Brands, Categories, name_key
from shop.imports.job import Job
from shop.imports.layouts.layout import Layout
from shop.imports.reading import cells
from shop.imports.reading.table import Table
from shop.imports.report import MAX_EXAMPLES, Entry, entry
from shop.pricing.terms import Kind
from shop.promotions.history import MONEY_FIELDS, Editor
from shop.promotions.kinds import TERMS, require_scope
from shop.promotions.models import (
    EDITABLE_FIELDS,
    MAX_CODE,
    MAX_GROUP,
    MAX_NAME,
    SCOPES,
    Promotion,
    Via,
    normal_code,
)
from shop.promotions.services import editing_promotions

LIMIT_COLUMNS = ("limit_per_household", "limit_total")
NUMBER_COLUMNS = ("value", "buy", "pay", "min_spend", *LIMIT_COLUMNS)
DATE_COLUMNS = ("first_day", "last_day")
LAYOUT = Layout(
    "promotions",
    required=["name", "kind"],
    optional=["skus", "category", "brand", *NUMBER_COLUMNS, "code", *DATE_COLUMNS, "paused"],
    synonyms={
        "name": "title promotion offer",
        "kind": "type",
        "skus": "sku products",
        "value": "amount discount",
        "min_spend": "minimum_spend minimum_order",
        "code": "coupon coupon_code discount_code voucher_code",
        "first_day": "start start_date starts valid_from from",
        "last_day": "end end_date ends valid_until valid_to until to",
    },
)
MAX_LIMIT = 10**9
MAX_NAMED = 3
COLUMN_OF = {"percent": "value", "amount": "value", NON_FIELD_ERRORS: "skus"}

# What a row says: `Promotion` fields, and a set of ids for each of the `SCOPES`.
Values = dict[str, Any]


def import_promotions(job: Job) -> None:
    table = job.read(LAYOUT)
    columns = _read_terms(job, table) | _read_scopes(table)
    table.problems.check()
    rows = [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*columns.values(), strict=True)
    ]

    with editing_promotions(Editor(job.by, Via.IMPORT)):
        stored = lock(Promotion.objects.prefetch_related(*SCOPES))
        owners = {promotion.code: promotion for promotion in stored}
        touched = []
        for index, promotion in _match(table, rows, stored):
            before = _state(promotion)
            after = _apply(table, index, promotion, before | rows[index])
            if promotion.code and owners.setdefault(promotion.code, promotion) is not promotion:
                table.refuse(index, "code", _("another promotion has the code %s") % promotion.code)
            if after == before:
                job.report.unchanged += 1
            else:
                touched.append((promotion, after))
                examples = job.report.changes if promotion.pk else job.report.additions
                if len(examples) < MAX_EXAMPLES:
                    examples.append(_example(before, after))
        table.problems.check()
        job.report.added = sum(promotion.pk is None for promotion, _values in touched)
        job.report.changed = len(touched) - job.report.added
        _save(touched, job.now)


def _read_terms(job: Job, table: Table) -> dict[str, Sequence[Any]]:
    numbers, dates = job.numbers(table, *NUMBER_COLUMNS), job.dates(table, *DATE_COLUMNS)
    kinds = table.required("kind", cells.choice({kind.value: kind.value for kind in Kind}))
    columns: dict[str, Sequence[Any]] = {
        "name": table.required("name", cells.line(MAX_NAME)),
        "kind": kinds,
        "min_spend": table.optional("min_spend", numbers.money),
        "code": table.optional("code", lambda cell: cells.identifier(MAX_CODE)(normal_code(cell))),
        "paused": table.optional("paused", cells.yes_or_no),
        **{name: table.optional(name, numbers.whole(1, MAX_LIMIT)) for name in LIMIT_COLUMNS},
        **{name: table.optional(name, dates.day) for name in DATE_COLUMNS},
    }
    parsers: dict[str, Callable[[str], object]] = {
        "percent": numbers.percent,
        "amount": numbers.money,
        "buy": numbers.whole(2, MAX_GROUP),
        "pay": numbers.whole(1, MAX_GROUP),
    }
    for term, parse in parsers.items():
        column = COLUMN_OF.get(term, term)
        needed = [term in TERMS.get(kind, ()) for kind in kinds]
        columns[term] = table.only(column, needed).optional(column, parse)
    _refuse_unused_terms(table, kinds)
    return columns


def _refuse_unused_terms(table: Table, kinds: Sequence[str]) -> None:
    """`percent_off` with `buy` 5 would otherwise apply from the first unit."""
    for column in ("value", "buy", "pay"):
        for index, (kind, cell) in enumerate(zip(kinds, table.column(column), strict=True)):
            used = (COLUMN_OF.get(term, term) for term in TERMS.get(kind, ()))
            if kind and cell.strip("0.,") and column not in used:
                table.refuse(
                    index,
                    column,
                    _("the kind %(kind)s has no %(column)s; leave it empty")
                    % {"kind": kind, "column": column},
                )


def _read_scopes(table: Table) -> dict[str, Sequence[Any]]:
    def each_line(find: Callable[[str], int]) -> Callable[[str], set[int]]:
        return lambda cell: {find(line) for line in cell.splitlines() if line.strip()}

    ids = dict(Product.objects.values_list("sku", "pk"))
    return {
        "products": table.optional("skus", partial(_product_ids, ids)),
        "categories": table.optional("category", each_line(Categories().find)),
        "brands": table.optional("brand", each_line(Brands().find)),
    }


def _product_ids(ids: Mapping[str, int], cell: str) -> set[int] | None:
    """Split at line breaks, then spaces, then commas, but never inside a SKU of the shop."""
    skus = [cell]
    for separator in (r"\s*\n\s*", r"\s+", r"[,;|]"):
        skus = [
            part for s in skus for part in ([s] if s in ids else re.split(separator, s)) if part
        ]
    if unknown := [sku for sku in skus if sku not in ids]:
        raise ValueError(_("there is no product %r; import the products first") % unknown[0][:64])
    return {ids[sku] for sku in skus} or None


def _match(
    table: Table, rows: Sequence[Values], stored: Sequence[Promotion]
) -> Iterator[tuple[int, Promotion]]:
    """Each row's promotion. Where several share a name, first day and code tell them apart."""
    by_name: defaultdict[str, list[Promotion]] = defaultdict(list)
    for promotion in stored:
        by_name[name_key(promotion.name)].append(promotion)
    keys = [(name_key(row["name"]), row.get("first_day"), row.get("code", "")) for row in rows]
    listed = set(keys)
    uses = Counter(name for name, *_rest in listed)
    for index in table.first_of_each("name", keys):
        name, first_day, code = keys[index]
        namesakes = found = by_name[name]
        if uses[name] > 1 or len(namesakes) > 1:
            found = [each for each in namesakes if (each.first_day, each.code) == (first_day, code)]
            # A blank cell may stand for the first day or code of one that no other row claims.
            may_be_meant = any(
                first_day in (None, each.first_day) and code in ("", each.code)
                for each in namesakes
                if (name, each.first_day, each.code) not in listed
            )
            if len(found) > 1 or (may_be_meant and not found):
                cause = _(
                    "several promotions have this name; give first_day and code, or rename them"
                )
                table.refuse(index, "name", cause)
                continue
        yield index, found[0] if found else Promotion()


def _state(promotion: Promotion) -> Values:
    state = {name: getattr(promotion, name) for name in EDITABLE_FIELDS}
    for name in SCOPES:
        state[name] = (
            {each.pk for each in getattr(promotion, name).all()} if promotion.pk else set()
        )
    return state | {"name": cells.tidy(promotion.name)}


def _apply(table: Table, index: int, promotion: Promotion, values: Values) -> Values:
    """Set and check the promotion's fields; return `values` as `clean` leaves them."""
    for name in EDITABLE_FIELDS:
        setattr(promotion, name, values[name])
    try:
        promotion.clean()
        require_scope(promotion.kind, *(values[name] for name in SCOPES))
    except ValidationError as error:
        for name, causes in ValidationError(error.update_error_dict({})).message_dict.items():
            table.refuse(index, COLUMN_OF.get(name, name), " ".join(causes))
    return values | {name: getattr(promotion, name) for name in EDITABLE_FIELDS}


def _example(before: Values, after: Values) -> Entry:
    def spell(name: str, value: Any) -> object:
        if name in SCOPES:
            listed = Promotion._meta.get_field(name).related_model
            assert isinstance(listed, type)
            first = listed._default_manager.filter(pk__in=value).order_by("pk")[:MAX_NAMED]
            return [
                *first,
                *([_("%s more") % f"{len(value) - MAX_NAMED:,}"] * (len(value) > MAX_NAMED)),
            ]
        return format_money(value) if name in MONEY_FIELDS and value else value

    differences = {
        COLUMN_OF.get(name, name): (spell(name, before[name]), spell(name, value))
        for name, value in after.items()
        if value != before[name] and name != "name"
    }
    return entry(after["name"], "", **differences)


def _save(touched: Sequence[tuple[Promotion, Values]], now: datetime) -> None:
    new = [promotion for promotion, _values in touched if promotion.pk is None]
    changed = [promotion for promotion, _values in touched if promotion.pk is not None]
    for promotion in changed:
        promotion.save(update_fields=EDITABLE_FIELDS)
    for promotion in new:
        promotion.created_at = now
    Promotion.objects.bulk_create(new)
    for name in SCOPES:
        relation = getattr(Promotion, name)
        target = f"{relation.field.m2m_reverse_field_name()}_id"
        relation.through.objects.filter(promotion__in=changed).delete()
        relation.through.objects.bulk_create(
            relation.through(promotion_id=promotion.pk, **{target: pk})
            for promotion, values in touched
            for pk in sorted(values[name])
        )

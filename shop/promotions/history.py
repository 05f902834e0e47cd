"""Who changed what. Promotions are compared before and after, so no writer can forget to log."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from django.db.models import F, QuerySet
from django.utils import formats, timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.catalogue.models import ANCESTORS, Category
from shop.core.current import current_shop, format_money
from shop.promotions.kinds import KIND_LABELS
from shop.promotions.models import (
    EDITABLE_FIELDS,
    SCOPES,
    Action,
    Change,
    Promotion,
    Via,
    scope_column,
)

# Past this many changes to one promotion, the oldest are forgotten.
MAX_CHANGES = 1000
MAX_NAMES_SHOWN = 12
LOGGED_FIELDS = [*EDITABLE_FIELDS, "ended_at"]
MONEY_FIELDS = ("amount", "min_spend")

# A promotion's fields as the API writes them, leaving out those that are empty.
Values = dict[str, Any]


@dataclass(frozen=True)
class Editor:
    # None on the command line.
    user: User | None
    via: Via


def snapshot(promotions: QuerySet[Promotion]) -> dict[int, Values]:
    rows = promotions.values(
        "pk",
        *LOGGED_FIELDS,
        skus=scope_column("products", "product__sku"),
        category_ids=scope_column("categories", "category"),
        brand_names=scope_column("brands", "brand__name"),
    )
    named = {pk for row in rows for pk in row["category_ids"]}
    categories = Category.objects.select_related(ANCESTORS).in_bulk(named)
    snapshots = {}
    for row in rows:
        values = {name: plain(name, row[name]) for name in LOGGED_FIELDS} | {
            "products": sorted(row["skus"]),
            "categories": sorted(str(categories[pk]) for pk in row["category_ids"]),
            "brands": sorted(row["brand_names"]),
        }
        snapshots[row["pk"]] = {name: value for name, value in values.items() if value}
    return snapshots


def record(before: Mapping[int, Values], after: Mapping[int, Values], editor: Editor) -> None:
    """Log each promotion that differs, and raise its version."""
    changes = [
        Change(
            promotion_id=pk,
            name=(new or old)["name"],
            by=editor.user.email if editor.user else "",
            via=editor.via,
            action=_action(old, new),
            differences=[
                {"field": name, "before": old.get(name), "after": new.get(name)}
                for name in (*LOGGED_FIELDS, *SCOPES)
                if old.get(name) != new.get(name)
            ],
        )
        for pk in sorted(before.keys() | after.keys())
        if (old := before.get(pk, {})) != (new := after.get(pk, {}))
    ]
    Change.objects.bulk_create(changes)
    edited = Promotion.objects.filter(
        pk__in=[each.promotion_id for each in changes if each.action != Action.CREATED]
    )
    edited.update(version=F("version") + 1)
    for promotion in edited.filter(version__gt=MAX_CHANGES):
        Change.objects.filter(pk__in=promotion.changes.all()[MAX_CHANGES:]).delete()


def changes_since(promotion: Promotion, version: int) -> list[Change]:
    """Each change has raised the version by one."""
    return list(promotion.changes.all()[: max(0, promotion.version - version)])


def _action(old: Values, new: Values) -> Action:
    if not (old and new):
        return Action.DELETED if old else Action.CREATED
    if old.get("ended_at") != new.get("ended_at"):
        return Action.ENDED
    if old | {"paused": None} == new | {"paused": None}:
        return Action.PAUSED if new.get("paused") else Action.RESUMED
    return Action.CHANGED


def plain(name: str, value: Any) -> Any:
    """A field's value as a person or a client writes it."""
    if value and name in MONEY_FIELDS:
        return str(current_shop().money.major(value))
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return value.isoformat() if isinstance(value, date) else value


def in_words(change: Change) -> Iterator[tuple[str, str, str]]:
    """Each field's label, from and to. For a scope these are what left it and what joined it."""
    for difference in change.differences:
        name, before, after = difference["field"], difference["before"], difference["after"]
        label = capfirst(str(getattr(Promotion, name).field.verbose_name))
        if name in SCOPES:
            old, new = set(before or ()), set(after or ())
            yield label, _names(old - new), _names(new - old)
        else:
            yield label, _shown(name, before), _shown(name, after)


def _names(names: set[str]) -> str:
    shown, more = ", ".join(sorted(names)[:MAX_NAMES_SHOWN]), len(names) - MAX_NAMES_SHOWN
    return _("%(names)s and %(more)d more") % {"names": shown, "more": more} if more > 0 else shown


def _shown(name: str, value: Any) -> str:
    if name == "paused":
        return _("Yes") if value else _("No")
    if value is None:
        return ""
    if name in MONEY_FIELDS:
        return format_money(int(Decimal(value).scaleb(current_shop().money.digits)))
    if name in ("first_day", "last_day"):
        return formats.date_format(date.fromisoformat(value))
    if name == "ended_at":
        moment = timezone.localtime(datetime.fromisoformat(value))
        return formats.date_format(moment, "DATETIME_FORMAT")
    return str(KIND_LABELS[value] if name == "kind" else value)

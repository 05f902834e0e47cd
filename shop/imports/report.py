"""What an import did, or would do. It holds plain values, so that an upload can keep it as JSON."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TypedDict

from django.utils.translation import gettext as _

MAX_EXAMPLES = 100
MAX_SHOWN = 120


class Column(TypedDict):
    heading: str
    example: str
    # Empty if it is ignored.
    read_as: str


class Difference(TypedDict):
    column: str
    old: str
    new: str


class Entry(TypedDict):
    key: str
    name: str
    differences: list[Difference]


class PriceJump(TypedDict):
    sku: str
    name: str
    old: str
    new: str
    percent: int


class Refused(TypedDict):
    row: int
    column: str
    cause: str


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    # What else it wrote, such as the promotions for a product file's sale prices.
    besides: int = 0
    notes: list[str] = field(default_factory=list)

    # The shop whose export it is, if any.
    layout: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)

    # The lists hold `MAX_EXAMPLES` at most.
    additions: list[Entry] = field(default_factory=list)
    changes: list[Entry] = field(default_factory=list)
    price_jumps: list[PriceJump] = field(default_factory=list)
    price_jump_count: int = 0
    unmatched: list[str] = field(default_factory=list)
    unmatched_count: int = 0
    refused: list[Refused] = field(default_factory=list)
    refused_count: int = 0
    # Why the file as a whole cannot be read.
    error: str = ""

    @property
    def writes(self) -> bool:
        return bool(self.added or self.changed or self.besides)

    @property
    def faulty(self) -> bool:
        return bool(self.error or self.refused_count)

    @property
    def ignored(self) -> list[str]:
        return [column["heading"] for column in self.columns if not column["read_as"]]

    def note(self, what: str, cases: Collection[str]) -> None:
        """Say how many there are, if any, and name one."""
        if cases:
            self.notes.append(
                _("%(what)s: %(count)s, such as %(example)s.")
                % {"what": what, "count": f"{len(cases):,}", "example": shown(min(cases))}
            )


def entry(key: str, name: str, /, **differences: tuple[object, object]) -> Entry:
    listed = [
        Difference(column=column, old=shown(old), new=shown(new))
        for column, (old, new) in differences.items()
    ]
    return Entry(key=key, name=shown(name), differences=listed)


def shown(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return _("yes") if value else _("no")
        case dict():
            return shown([f"{name}: {each}" for name, each in value.items()])
        case list():
            return shown(", ".join(map(str, value)))
    text = str(value)
    return text if len(text) <= MAX_SHOWN else f"{text[: MAX_SHOWN - 1]}…"

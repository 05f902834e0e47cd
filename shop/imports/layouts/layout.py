"""The columns that an importer reads, and the other ways that files have of saying the same."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from shop.imports.reading.reader import ATTRIBUTE
from shop.imports.reading.table import Table
from shop.imports.report import Report


class Row(dict[str, str]):
    """A cell that it lacks is blank."""

    def __init__(self, number: int, cells: Mapping[str, str] | Iterable[tuple[str, str]]) -> None:
        super().__init__(cells)
        self.number = number

    def __missing__(self, column: str) -> str:
        return ""


@dataclass(frozen=True)
class Foreign:
    """Another shop's export. A column that it does not list is never looked at."""

    name: str
    # What `convert` calls a column, and the names that it has had in that shop's files.
    columns: Mapping[str, Sequence[str]]
    # The columns by which it is recognised.
    marks: Collection[str]
    convert: Callable[[Iterable[Row], Report], Iterator[Row]]
    # Where those are everyday headings: some that only this shop uses, of which one must be there.
    hallmarks: Collection[str] = ()

    def find(self, names: Collection[str]) -> dict[str, str]:
        """The file's name for each of `columns` that it has; nothing if it is another layout."""
        plainly = {plain(name): name for name in names}
        if self.hallmarks and plainly.keys().isdisjoint(self.hallmarks):
            return {}
        found = {
            column: plainly[spelling]
            for column, spellings in self.columns.items()
            for spelling in reversed(spellings)
            if spelling in plainly
        }
        return found if all(mark in found for mark in self.marks) else {}


@dataclass(frozen=True)
class Layout:
    things: str
    # `a|b` asks for either.
    required: Sequence[str]
    optional: Sequence[str]
    # For guesses: other headings for a column, likeliest first. `a+b` takes both.
    synonyms: Mapping[str, str] = field(default_factory=dict)
    exports: Sequence[Foreign] = ()
    # Fills in the keys that a mapped file lacks.
    derive_keys: Callable[[Table, Report], Table] | None = None

    @cached_property
    def columns(self) -> list[str]:
        return [*(name for each in self.required for name in each.split("|")), *self.optional]

    def __contains__(self, column: str) -> bool:
        name = ATTRIBUTE if column.startswith(ATTRIBUTE) else column
        return name in self.columns

    def knows(self, name: str) -> bool:
        return name in self or plain(name) in self._vocabulary

    @cached_property
    def _vocabulary(self) -> set[str]:
        foreign = (
            name for each in self.exports for names in each.columns.values() for name in names
        )
        return {*self.columns, *foreign, *re.findall(r"\w+", " ".join(self.synonyms.values()))}


def plain(name: str) -> str:
    """Without punctuation: `Body (HTML)` is `body_html`, and `Price, €` is `price`."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")

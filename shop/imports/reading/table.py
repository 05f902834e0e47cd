"""A file's cells as columns of text, and the parsing of a column at a time."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TypeVar, cast

from django.utils.translation import gettext as _

from shop.imports.problems import Problems

# What spreadsheets and databases write where they have no value.
PLACEHOLDERS = frozenset(
    {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "NULL", "NaN", r"\N"}
)

T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    # As a spreadsheet numbers them.
    row_numbers: Sequence[int]
    cells: dict[str, Sequence[str]]
    # What the file calls a column, where that differs.
    headings: dict[str, str] = field(default_factory=dict)
    header_row: int = 0
    from_workbook: bool = False
    problems: Problems = field(default_factory=Problems)

    def refuse(self, index: int, column: str, cause: str) -> None:
        self.problems.add(self.row_numbers[index], self.headings.get(column, column), cause)

    def without(self, row_numbers: Collection[int]) -> "Table":
        if not row_numbers:
            return self
        kept = [number not in row_numbers for number in self.row_numbers]
        cells: dict[str, Sequence[str]] = {
            name: list(compress(each, kept)) for name, each in self.cells.items()
        }
        return replace(self, row_numbers=list(compress(self.row_numbers, kept)), cells=cells)

    def column(self, name: str) -> Sequence[str]:
        """A column that the file lacks is blank."""
        return self.cells.get(name) or [""] * len(self.row_numbers)

    def distinct(self, *columns: str) -> set[str]:
        return set().union(*(self.cells.get(name, ()) for name in columns)) - {""}

    def only(self, column: str, wanted: Sequence[bool]) -> "Table":
        """That column alone, blank but for the wanted rows."""
        pairs = zip(self.column(column), wanted, strict=True)
        cells = [cell if keep else "" for cell, keep in pairs]
        return replace(self, cells={column: cells})

    def optional(self, column: str, parse: Callable[[str], T]) -> list[T | None]:
        """None where the cell is blank or refused: `parse` raises ValueError with the cause."""
        values: dict[str, T] = {}
        causes: dict[str, str] = {}
        for cell in self.distinct(column):
            if cell in PLACEHOLDERS:
                causes[cell] = (
                    _("%s stands for a missing value; fill the cell in or empty it") % cell
                )
                continue
            try:
                values[cell] = parse(cell)
            except ValueError as error:
                causes[cell] = str(error)
        if causes:
            for index, cell in enumerate(self.column(column)):
                if cell in causes:
                    self.refuse(index, column, causes[cell])
        return list(map(values.get, self.column(column)))

    def required(self, column: str, parse: Callable[[str], T]) -> list[T]:
        """Call `problems.check()` before using it."""
        cause = _("it is empty")
        for index, cell in enumerate(self.column(column)):
            if not cell:
                self.refuse(index, column, cause)
        return cast("list[T]", self.optional(column, parse))

    def first_of_each(self, column: str, keys: Sequence[Hashable]) -> list[int]:
        """The index of each key's row. A key can come again only in an identical row."""
        first: dict[Hashable, int] = {}
        for index, key in enumerate(keys):
            earlier = first.setdefault(key, index)
            if earlier != index and any(c[earlier] != c[index] for c in self.cells.values()):
                cause = _("row %(row)s has the same %(column)s with other values") % {
                    "row": self.row_numbers[earlier],
                    "column": column,
                }
                self.refuse(index, column, cause)
        return list(first.values())

"""A CSV file as columns of text, however a spreadsheet saved it."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TypeVar

import charset_normalizer

from shop.imports.problems import FileError, Problems

MAX_BYTES = 300 * 2**20
MAX_TITLE_ROWS = 30
SEPARATORS = ",;\t|"
ATTRIBUTE = "attribute:"

T = TypeVar("T")


@dataclass
class Table:
    # As a spreadsheet numbers them.
    row_numbers: list[int]
    cells: dict[str, list[str]]
    problems: Problems = field(default_factory=Problems)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def refuse(self, index: int, column: str, cause: str) -> None:
        self.problems.add(self.row_numbers[index], column, cause)

    def distinct(self, *columns: str) -> set[str]:
        return {cell for column in columns for cell in self.cells.get(column, ())} - {""}

    def optional(self, column: str, parse: Callable[[str], T]) -> list[T | None]:
        """None where the cell is blank or refused: `parse` raises ValueError with the cause."""
        values: dict[str, T] = {}
        causes: dict[str, str] = {}
        for text in self.distinct(column):
            try:
                values[text] = parse(text)
            except ValueError as error:
                causes[text] = str(error)
        cells = self.cells.get(column, [""] * len(self))
        if causes:
            for index, text in enumerate(cells):
                if text in causes:
                    self.refuse(index, column, causes[text])
        return list(map(values.get, cells))

    def required(self, column: str, parse: Callable[[str], T]) -> list[T]:
        """Call `problems.check()` before using it."""
        for index, text in enumerate(self.cells[column]):
            if not text:
                self.refuse(index, column, "it is empty")
        return self.optional(column, parse)  # type: ignore[return-value]

    def first_of_each(self, column: str, keys: Sequence[str]) -> list[int]:
        """The index of each key's row. A key can come again only in an identical row."""
        first: dict[str, int] = {}
        for index, key in enumerate(keys):
            earlier = first.setdefault(key, index)
            if earlier != index and any(c[earlier] != c[index] for c in self.cells.values()):
                cause = f"row {self.row_numbers[earlier]} has the same {column} with other values"
                self.refuse(index, column, cause)
        return list(first.values())


def read_table(path: Path, required: Collection[str]) -> Table:
    text = _read_text(path)
    separator, header_row = _find_header(text, required)
    rows = islice(_rows(text, separator), header_row - 1, None)
    header = [column_name(cell) for cell in next(rows)[1]]
    if twice := sorted({name for name in header if name and header.count(name) > 1}):
        raise FileError(f"Row {header_row}: the column {twice[0]} is there twice.")

    row_numbers, widths = [], []
    columns: list[list[str]] = [[] for _ in header]
    problems = Problems()
    for number, row in rows:
        cells = [sys.intern(cell.strip()) for cell in row]
        if not any(cells) or (
            column_name(cells[0]) == header[0] and list(map(column_name, cells)) == header
        ):
            continue
        row_numbers.append(number)
        widths.append(len(cells))
        if any(cells[len(header) :]):
            widths[-1] = sys.maxsize
        cells += [""] * (len(header) - len(cells))
        for column, cell in zip(columns, cells, strict=False):
            column.append(cell)
    # A separator at the end of every row is harmless. In some rows only, it has shifted cells.
    allowed = max(len(header), min(min(widths, default=0), sys.maxsize - 1))
    for number, width in zip(row_numbers, widths, strict=True):
        if width > allowed:
            cause = (
                f"more cells than the header has; put quotes around text that holds {separator!r}"
            )
            problems.add(number, f"{len(header) + 1}", cause)
    problems.check()
    return Table(
        row_numbers, {name: cells for name, cells in zip(header, columns, strict=True) if name}
    )


def column_name(cell: str) -> str:
    """`Tax rate ` is `tax_rate`. An attribute's name stays as written."""
    kind, colon, name = cell.partition(":")
    if colon and kind.strip().lower() + colon == ATTRIBUTE:
        return ATTRIBUTE + " ".join(name.split())
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise FileError(f"A file can be {MAX_BYTES // 2**20} MB at most. Split it.")
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None or "\0" in str(match):
        raise FileError("This is not a CSV file. Save it as CSV, in UTF-8.")
    return unicodedata.normalize("NFC", str(match))


def _rows(text: str, separator: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1
        ):
            yield number, row
    except csv.Error as error:
        raise FileError(f"Row {number + 1}: a quotation mark is out of place ({error}).") from error


def _find_header(text: str, required: Collection[str]) -> tuple[str, int]:
    """The separator and row number that show the required columns."""
    start = text[: csv.field_size_limit()]
    missing, _, number, separator = min(
        (
            (
                (missing := [name for name in required if name not in names]),
                -len(row),
                number,
                separator,
            )
            for separator in SEPARATORS
            for number, row in islice(_rows(start, separator, strict=False), MAX_TITLE_ROWS)
            if (names := set(map(column_name, row)))
        ),
        key=lambda found: (len(found[0]), found[2], found[1]),
        default=(list(required), 0, 1, ","),
    )
    if missing:
        raise FileError(f"Row {number}: the header has no column {', '.join(missing)}.")
    return separator, number

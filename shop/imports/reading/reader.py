"""Reads a CSV file into a `Table`, however it was saved or typed."""

import csv
import io
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import charset_normalizer

from shop.core.formulas import unescape
from shop.imports.problems import FileError, Problems
from shop.imports.reading.table import Table

MAX_BYTES = 100 * 2**20
MAX_COLUMNS = 200
MAX_TITLE_ROWS = 30
HEADER_SAMPLE = 2**17
SEPARATORS = ",;\t|"
ATTRIBUTE = "attribute:"
# .xlsx, .ods and .numbers files are ZIP archives; .xls files are OLE containers.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
INVISIBLE = re.compile("[\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}]")

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    required: Collection[str]
    optional: Collection[str]

    @property
    def columns(self) -> list[str]:
        return [*self.required, *self.optional]

    def __contains__(self, column: str) -> bool:
        name = ATTRIBUTE if column.startswith(ATTRIBUTE) else column
        return name in self.columns


def read_table(path: Path, layout: Layout) -> Table:
    text = _read_text(path)
    csv.field_size_limit(MAX_BYTES)  # one cell can list every SKU of the shop
    separator, header_number = _find_header(text[:HEADER_SAMPLE], layout)
    lines = io.StringIO(text, newline=None)
    *_, (_, headings) = islice(_rows(lines, separator, strict=False), header_number)
    header = _header(header_number, headings)
    body = _rows(lines, separator, first=header_number + 1, strict=True)
    return _table(header, len(headings), body, separator)


def column_name(cell: str) -> str:
    """`Tax rate ` is `tax_rate`. An attribute's name stays as written."""
    kind, colon, name = cell.partition(":")
    if kind.strip().lower() + colon == ATTRIBUTE:
        return ATTRIBUTE + " ".join(name.split())
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from error
    if data.startswith(WORKBOOK_SIGNATURES):
        raise FileError("This is a workbook or an archive. Save the sheet as CSV, in UTF-8.")
    if len(data) > MAX_BYTES:
        raise FileError(f"A file can be {MAX_BYTES // 2**20} MB at most. Split it.")
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None or "\0" in str(match):
        raise FileError("This is not a CSV file. Save it as CSV, in UTF-8.")
    return unicodedata.normalize("NFC", INVISIBLE.sub("", str(match)))


def _rows(
    lines: Iterable[str], separator: str, *, strict: bool, first: int = 1
) -> Iterator[NumberedRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = first - 1
    try:
        for number, row in enumerate(reader, first):
            yield number, row
    except csv.Error as error:
        raise FileError(f"Row {number + 1}: a quotation mark is out of place ({error}).") from error


def _find_header(sample: str, layout: Layout) -> tuple[str, int]:
    """The separator and the row that show the most of the layout's columns."""
    if not sample.strip():
        raise FileError("The file is empty.")
    candidates = []
    for separator in SEPARATORS:
        rows = _rows(io.StringIO(sample, newline=None), separator, strict=False)
        for number, row in islice(rows, MAX_TITLE_ROWS + 1):
            names = set(map(column_name, row))
            missing = [name for name in layout.required if name not in names]
            rank = (len(missing), -sum(name in layout for name in names), number, -len(row))
            candidates.append((rank, separator, number, missing))
    _, separator, number, missing = min(candidates, key=lambda candidate: candidate[0])
    if missing:
        raise FileError(f"Row {number}: the header has no column {', '.join(missing)}.")
    return separator, number


def _header(number: int, headings: list[str]) -> list[str]:
    """The columns' names, up to the last that has one."""
    header = [column_name(cell) for cell in headings]
    while not header[-1]:
        header.pop()
    if len(header) > MAX_COLUMNS:
        raise FileError(f"Row {number}: a file can have {MAX_COLUMNS} columns at most.")
    for name, count in Counter(name.lower() for name in header if name).items():
        if count > 1:
            raise FileError(f"Row {number}: the column {name} is there twice.")
    return header


@lru_cache(maxsize=2**16)
def _clean(cell: str) -> str:
    # Interned, since a history repeats the same few texts millions of times.
    return sys.intern(unescape(cell.strip()))


def _table(header: list[str], width: int, body: Iterable[NumberedRow], separator: str) -> Table:
    """`width` counts the header's cells, with the empty ones at its end."""
    problems = Problems()
    numbers, rows = [], []
    for number, row in body:
        cells = tuple(map(_clean, row))
        if not any(cells) or _repeats(header, cells):
            continue
        # Even an empty extra cell can mean that "milk, soy" or "2,40" has shifted the others.
        if len(cells) > width or any(cells[len(header) :]):
            cause = f"put quotes around text that holds {separator!r}, or remove the extra one"
            problems.add(number, str(len(header) + 1), f"more cells than the header has; {cause}")
        numbers.append(number)
        rows.append(cells[: len(header)] + ("",) * (len(header) - len(cells)))
    problems.check()
    columns = ((name, [row[place] for row in rows]) for place, name in enumerate(header) if name)
    return Table(numbers, dict(columns))


def _repeats(header: list[str], cells: tuple[str, ...]) -> bool:
    """Files that were joined have their header more than once."""
    return len(cells) >= len(header) and all(map(_is_heading, header, cells))


@lru_cache(maxsize=2**16)
def _is_heading(name: str, cell: str) -> bool:
    return column_name(cell) == name

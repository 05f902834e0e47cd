"""Reads a sheet's text into a `Table`, however it was saved or typed."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from shop.core.formulas import unescape
from shop.imports.problems import FileError, Problems, with_advice
from shop.imports.reading.sheets import MAX_BYTES
from shop.imports.reading.table import Table

MAX_COLUMNS = 500
MAX_HEADING = 200
MAX_ROWS = 3_000_000
MAX_CELLS = 30_000_000
MAX_TITLE_ROWS = 30
HEADER_SAMPLE = 2**17
ROWS_A_STEP = 10_000
SEPARATORS = ",;\t|"
# It closes a table that was copied from a chat or a wiki.
FENCE = ("```",)
ATTRIBUTE = "attribute:"

NumberedRow = tuple[int, list[str]]
# Whether a column's name means anything to the importer.
Knows = Callable[[str], bool]


class Header(NamedTuple):
    known: int
    separator: str
    number: int


def choose_sheet(sheets: Mapping[str, str], asked: str, things: str, knows: Knows) -> str:
    """The one that is asked for, or named after the things, or alone in looking like them."""
    if len(sheets) == 1 and (not asked or "" in sheets):
        return next(iter(sheets))
    fitting = [name for name in sheets if name.strip().lower() == (asked or things).strip().lower()]
    if not fitting and not asked:
        fitting = [name for name, text in sheets.items() if _find_header(text, knows).known > 1]
    if len(fitting) != 1:
        fault = _("The workbook has the sheets %s") % ", ".join(sheets)
        raise FileError(with_advice(fault, "--sheet NAME") + ".")
    return fitting[0]


def read_table(
    text: str, knows: Knows, *, from_workbook: bool, progress: Callable[[float], None]
) -> Table:
    _known, separator, header_number = _find_header(text, knows)
    lines = io.StringIO(text, newline=None)
    *_titles, (_number, headings) = islice(_rows(lines, separator, strict=False), header_number)
    header = _header(header_number, headings)
    most = min(MAX_ROWS, MAX_CELLS // len(header))

    def body() -> Iterator[NumberedRow]:
        for number, row in _rows(lines, separator, first=header_number + 1, strict=True):
            if number - header_number > most:
                raise FileError(
                    _("A file this wide can have %s rows at most. Split it.") % f"{most:,}"
                )
            if number % ROWS_A_STEP == 0:
                progress(lines.tell() / len(text))
            yield number, row

    numbers, cells = _columns(header, len(headings), body(), separator)
    written = {name: " ".join(cell.split()) for name, cell in zip(header, headings, strict=False)}
    return Table(numbers, cells, written, header_number, from_workbook)


def column_name(cell: str) -> str:
    """`Tax rate ` is `tax_rate`. An attribute's name stays as written."""
    kind, colon, name = cell.partition(":")
    if kind.strip().lower() + colon == ATTRIBUTE:
        return ATTRIBUTE + " ".join(name.split())
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _rows(
    lines: Iterable[str], separator: str, *, strict: bool, first: int = 1
) -> Iterator[NumberedRow]:
    csv.field_size_limit(MAX_BYTES)  # one cell can list every SKU of the shop
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = first - 1
    try:
        for number, row in enumerate(reader, first):
            yield number, row
    except csv.Error as error:
        raise FileError(
            _("Row %(row)s: a quotation mark is out of place (%(error)s).")
            % {"row": number + 1, "error": error}
        ) from error


def _find_header(text: str, knows: Knows) -> Header:
    """The separator and the row that show the most known columns, or else the most words."""
    candidates = []
    for separator in SEPARATORS:
        rows = _rows(io.StringIO(text[:HEADER_SAMPLE], newline=None), separator, strict=False)
        for number, row in islice(rows, MAX_TITLE_ROWS + 1):
            names = set(map(column_name, row)) - {""}
            known = sum(map(knows, names))
            words = 0 if known else sum(name[0].isalpha() for name in names)
            candidates.append(((known, words, -number, len(row)), Header(known, separator, number)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _header(number: int, headings: list[str]) -> list[str]:
    """The columns' names, up to the last that has one."""
    header = [column_name(cell) for cell in headings]
    while header and not header[-1]:
        header.pop()
    if not header:
        raise FileError(_("The first %s rows have no header.") % (MAX_TITLE_ROWS + 1))
    if len(header) > MAX_COLUMNS:
        raise FileError(
            _("Row %(row)s: a file can have %(most)s columns at most.")
            % {"row": number, "most": MAX_COLUMNS}
        )
    if max(map(len, header)) > MAX_HEADING:
        raise FileError(
            _("Row %(row)s: a heading can have %(most)s characters at most.")
            % {"row": number, "most": MAX_HEADING}
        )
    for name, count in Counter(name.lower() for name in header if name).items():
        if count > 1:
            raise FileError(
                _("Row %(row)s: the column %(name)s is there twice.")
                % {"row": number, "name": name}
            )
    return header


@lru_cache(maxsize=2**16)
def _clean(cell: str) -> str:
    # Interned, since a history repeats the same few texts millions of times.
    return sys.intern(unescape(cell.strip()))


def _columns(
    header: list[str], width: int, body: Iterable[NumberedRow], separator: str
) -> tuple[list[int], dict[str, Sequence[str]]]:
    """`width` counts the header's cells, with the empty ones at its end."""
    problems = Problems()
    too_many = _(
        "more cells than the header has; put quotes around text that holds %r, or remove the "
        "extra one"
    )
    named = len(header)
    numbers, rows = [], []
    for number, row in body:
        cells = tuple(map(_clean, row))
        if not any(cells) or cells == FENCE or _repeats(header, cells):
            continue
        if len(cells) < named:
            cells += ("",) * (named - len(cells))
        # Even an empty extra cell can mean that "milk, soy" or "2,40" has shifted the others.
        elif len(cells) > named and (len(cells) > width or any(cells[named:])):
            problems.add(number, str(named + 1), too_many % separator)
        numbers.append(number)
        rows.append(cells)
    # A worker lives on, and must not hold on to a file's cells.
    _clean.cache_clear()
    _is_heading.cache_clear()
    problems.check()
    return numbers, {name: [row[at] for row in rows] for at, name in enumerate(header) if name}


def _repeats(header: list[str], cells: tuple[str, ...]) -> bool:
    """Files that were joined have their header more than once."""
    if cells[0][:1].lower() != header[0][:1]:  # as in nearly every row, and quicker to see
        return False
    return len(cells) >= len(header) and all(map(_is_heading, header, cells))


@lru_cache(maxsize=2**16)
def _is_heading(name: str, cell: str) -> bool:
    return column_name(cell) == name

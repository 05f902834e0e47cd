"""Turns a file's table into one of our own columns. What is not mapped is dropped here."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from shop.catalogue.models import PATH_SEPARATOR
from shop.imports.layouts.layout import Foreign, Layout, Row, plain
from shop.imports.problems import FileError, either, with_advice
from shop.imports.reading.reader import ATTRIBUTE, MAX_CELLS, column_name
from shop.imports.reading.table import Table
from shop.imports.report import Column, Report, shown

# The columns that several of a file's can fill together, and what goes between them.
JOINTS = dict.fromkeys(["name", "size", "recipient"], " ") | {
    "street": ", ",
    "labels": ", ",
    "description": "\n",
    "category": f" {PATH_SEPARATOR} ",
}


@dataclass(frozen=True)
class Choices:
    # From the `column_name` of a heading to our column, or to "" for one that is to be ignored.
    mapping: Mapping[str, str] = field(default_factory=dict)
    guess: bool = False
    # Mappings by the `fingerprint` of the files that they were made for.
    remembered: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def fingerprint(names: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(names)).encode()).hexdigest()


def arrange(table: Table, layout: Layout, choices: Choices, report: Report) -> Table:
    for export in () if choices.mapping else layout.exports:
        if found := export.find(table.cells):
            report.layout = export.name
            _describe(table, {name: column for column, name in found.items()}, report)
            return _convert(table, export, found, report)

    mapping = _mapping(table, layout, choices)
    _describe(table, mapping, report)
    arranged = _rename(table, mapping)
    renamed = any(name != column for name, column in mapping.items())
    if layout.derive_keys and (
        renamed or ((choices.guess or choices.mapping) and _missing(arranged, layout))
    ):
        arranged = layout.derive_keys(arranged, report)
    guesses = _guess(table, layout, mapping)
    advice = " ".join(f"--map '{table.headings[name]}={to}'" for name, to in guesses.items())
    if missing := _missing(arranged, layout):
        fault = _("Row %(row)s: the header has no column %(column)s") % {
            "row": table.header_row,
            "column": missing,
        }
        raise FileError(with_advice(fault, advice or "--map HEADING=COLUMN") + ".")
    if advice and not choices.guess and not choices.mapping:
        report.notes.append(_("To read more, add --guess, which stands for %s.") % advice)
    return arranged


def _missing(table: Table, layout: Layout) -> str:
    lacking = (each.split("|") for each in layout.required)
    return ", ".join(either(each) for each in lacking if table.cells.keys().isdisjoint(each))


def _mapping(table: Table, layout: Layout, choices: Choices) -> dict[str, str]:
    """Our column for each of the file's that is read."""
    chosen = dict(choices.mapping or choices.remembered.get(fingerprint(table.cells), {}))
    for name, column in chosen.items():
        if name not in table.cells:
            raise FileError(_("The file has no column %s.") % name)
        if column and column not in layout:
            raise FileError(
                _("%(column)s is not one of %(columns)s.")
                % {"column": column, "columns": ", ".join(layout.columns)}
            )
        if column == ATTRIBUTE:
            chosen[name] = column_name(ATTRIBUTE + table.headings[name].rpartition(":")[2])
    own = {name: name for name in table.cells if name in layout and name not in chosen.values()}
    mapping = own | chosen
    if choices.guess:
        mapping |= _guess(table, layout, mapping)
    return {name: mapping[name] for name in table.cells if mapping.get(name)}


def _guess(table: Table, layout: Layout, taken: Mapping[str, str]) -> dict[str, str]:
    free = {plain(name): name for name in reversed(table.cells) if name not in taken}
    guesses: dict[str, str] = {}
    for column in layout.columns:
        if column in taken.values() or column == ATTRIBUTE:
            continue
        for synonym in (column, *layout.synonyms.get(column, "").split()):
            if all(part in free for part in synonym.split("+")):
                guesses |= {free.pop(part): column for part in synonym.split("+")}
                break
    return guesses


def _describe(table: Table, mapping: Mapping[str, str], report: Report) -> None:
    report.columns = [
        Column(
            heading=table.headings[name],
            example=shown(next(filter(None, cells), "")),
            read_as=mapping.get(name, ""),
        )
        for name, cells in table.cells.items()
    ]


def _rename(table: Table, mapping: Mapping[str, str]) -> Table:
    sources: defaultdict[str, list[str]] = defaultdict(list)
    for name, column in mapping.items():
        sources[column].append(name)
    cells: dict[str, Sequence[str]] = {}
    headings = {}
    for column, names in sources.items():
        if names != [column]:
            headings[column] = _(" and ").join(table.headings[name] for name in names)
        if len(names) == 1:
            cells[column] = table.cells[names[0]]
        elif column in JOINTS:
            rows = zip(*(table.cells[name] for name in names), strict=True)
            cells[column] = [JOINTS[column].join(filter(None, row)) for row in rows]
        else:
            raise FileError(
                _("%(headings)s cannot each be read as %(column)s. Choose one.")
                % {"headings": headings[column], "column": column}
            )
    return replace(table, cells=cells, headings=headings)


def _convert(table: Table, export: Foreign, found: Mapping[str, str], report: Report) -> Table:
    given = zip(table.row_numbers, *(table.cells[name] for name in found.values()), strict=True)
    rows = (Row(number, zip(found, cells, strict=True)) for number, *cells in given)
    converted = list(export.convert(rows, report))
    columns = dict.fromkeys(column for row in converted for column in row)
    if len(columns) * len(converted) > MAX_CELLS:
        raise FileError(_("The file has too many rows for its many options. Split it."))
    return replace(
        table,
        row_numbers=[row.number for row in converted],
        cells={column: [row[column] for row in converted] for column in columns},
        headings={column: table.headings[name] for column, name in found.items()},
    )

"""Parsers for cells of text. Each raises ValueError with the cause."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import TypeVar

from django.utils.translation import gettext as _

from shop.catalogue.models import MAX_CATEGORY_DEPTH, PATH_SEPARATOR

T = TypeVar("T")

FORMATTED = re.compile(r"(\d{1,3}(?:[.,'\s]\d{3})+|\d+)(?:[.,]00?)?")
SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


def tidy(text: str) -> str:
    """Text as a file can carry it: composed, with single spaces and plain line breaks."""
    lines = unicodedata.normalize("NFC", text).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def text(limit: int) -> Callable[[str], str]:
    return lambda cell: _within(limit, tidy(cell))


def line(limit: int) -> Callable[[str], str]:
    return lambda cell: _within(limit, " ".join(cell.split()))


def identifier(limit: int) -> Callable[[str], str]:
    def parse(cell: str) -> str:
        if SCIENTIFIC.fullmatch(cell):
            raise ValueError(
                _("a spreadsheet has rounded it to %s; format the column as text") % cell
            )
        if "\n" in cell:
            raise ValueError(_("it has a line break"))
        return _within(limit, cell)

    return parse


def barcode(cell: str) -> str:
    """Without the grouping or the decimals that a spreadsheet gives a number."""
    if not cell.isdigit() and (digits := FORMATTED.fullmatch(cell)):
        cell = re.sub(r"\D", "", digits[1])
    return identifier(32)(cell)


def loose(identifier: str) -> str:
    """What stays the same when a spreadsheet turns 001234 into 1234, 1,234 or 1234.0."""
    return re.sub(r"^0+|[.,]0{1,2}$|[.,'\s]", "", identifier).lower()


def choice(options: Mapping[str, T]) -> Callable[[str], T]:
    def parse(cell: str) -> T:
        key = re.sub(r"[\s_-]+", "_", cell.lower())
        if key not in options:
            raise ValueError(
                _("%(cell)r is not one of %(options)s")
                % {"cell": cell[:40], "options": ", ".join(options)}
            )
        return options[key]

    return parse


yes_or_no = choice(
    dict.fromkeys(["yes", "y", "true", "1"], True) | dict.fromkeys(["no", "n", "false", "0"], False)
)


def items(cell: str) -> list[str]:
    """The distinct parts of a list, in their order."""
    parts = (" ".join(part.split()) for part in re.split(r"[,;|\n]", cell))
    return list(dict.fromkeys(filter(None, parts)))


def category_path(cell: str) -> tuple[str, ...]:
    names = tuple(map(line(100), cell.split(PATH_SEPARATOR)))
    if not all(names):
        raise ValueError(_("a level of the path is empty"))
    if len(names) > MAX_CATEGORY_DEPTH:
        raise ValueError(_("categories nest %s deep at most") % MAX_CATEGORY_DEPTH)
    return names


def _within(limit: int, text: str) -> str:
    if len(text) > limit:
        raise ValueError(
            _("it has %(length)s characters, and %(limit)s are allowed")
            % {"length": f"{len(text):,}", "limit": f"{limit:,}"}
        )
    return text

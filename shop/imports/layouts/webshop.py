"""What the exports of other web shops have in common."""

import html
import re
from collections.abc import Iterable
from textwrap import shorten

from shop.catalogue.sizes import parse_size
from shop.imports.reading.reader import ATTRIBUTE

MAX_TEXT = 10_000
MAX_ATTRIBUTE = 100

_UNSEEN = re.compile(
    r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)|&#\d{8,};?", re.I | re.S
)
_TAG = re.compile(r"<(/?[a-z][a-z0-9]*+|[!?])[^<>]*>", re.I)
_BLOCKS = {"p", "div", "br", "ul", "ol", "li", "tr", "table", "hr", *(f"h{n}" for n in "123456")}


def plain_text(markup: str) -> str:
    """The words of an HTML description, a line a block, cut to the length that a product holds."""

    def gap(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        if name == "li":
            return "\n• "
        return "\n" if name.lstrip("/") in _BLOCKS else " " if name in ("td", "th") else ""

    text = html.unescape(_TAG.sub(gap, _UNSEEN.sub("", markup)))
    text = re.sub(r"^•\s+", "• ", text, flags=re.M)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1].rstrip()}…"


def is_pack_size(option: str, value: str) -> bool:
    """`Size: 500 g` is, but not `Protein: 20 g`."""
    named = re.search(r"size|weight|volume|pack|quantity|amount|content", option, re.I)
    return bool(named and parse_size(value))


def option_cells(options: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The size, if an option gives one; the others as attributes."""
    cells: dict[str, str] = {}
    for option, value in options:
        if "size" not in cells and is_pack_size(option, value):
            cells["size"] = value
        elif option and value:
            cells[ATTRIBUTE + " ".join(option.split())] = shorten(value, MAX_ATTRIBUTE)
    return cells


def on_hand(cell: str) -> str:
    """A shop that has oversold counts below zero."""
    return "0" if re.fullmatch(r"-[\d.,]+", cell) else cell


def on_sale(published: bool, price: str) -> str:
    """Blank at a price of 0, for which the importer has its own rule."""
    return "no" if not published else "yes" if is_nonzero(price) else ""


def is_nonzero(number: str) -> bool:
    """Before the file's decimal mark is known."""
    return bool(re.search("[1-9]", number))

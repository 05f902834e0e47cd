"""An apostrophe keeps a spreadsheet from running text as a formula."""

import re

# Text that already starts with apostrophes gets one more, so that `unescape` undoes `escape`.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
# How other programs make a spreadsheet keep the zeros of 00123.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith("=") and (match := _TEXT_FORMULA.fullmatch(cell)):
        return match[1].strip()
    return cell

"""A program that turns the workbook on its input into JSON: each visible sheet as CSV text.

It runs as a process of its own. A small workbook can unpack to gigabytes, or have one cell so far
out that the grid up to it fills all memory, and the parser then aborts the process that it is in.
"""

import csv
import io
import json
import resource
import sys
from datetime import date, time
from decimal import Decimal

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY = 1536 * 2**20
MAX_CHARACTERS = 100 * 2**20
# A spreadsheet keeps no more digits of a number.
DIGITS = 15


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return "yes" if value else "no"
        case float() | int() if abs(value) >= 10**DIGITS:
            return f"{value:.5E}"
        case float() | int():
            return f"{Decimal(f'{value:.{DIGITS}g}'):f}"
        case CellError():
            return "#N/A"
        case date() | time():
            return value.isoformat()
    return str(value)


def sheets_as_text(data: bytes) -> dict[str, str]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, room = {}, MAX_CHARACTERS
    for sheet in workbook.sheets_metadata:
        if (sheet.visible, sheet.typ) != (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet):
            continue
        grid = workbook.get_sheet_by_name(sheet.name)
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        for row in grid.to_python(skip_empty_area=False, preserve_errors=True):
            room -= writer.writerow(map(cell_text, row))
            if room < 0:
                raise MemoryError
        sheets[sheet.name] = text.getvalue()
    return sheets


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # macOS refuses a limit below the vast space that it reserves
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    json.dump(sheets_as_text(sys.stdin.buffer.read()), sys.stdout)

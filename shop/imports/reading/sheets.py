"""From a file's bytes to the text of its sheets. A CSV file is one sheet without a name."""

import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import charset_normalizer
from django.utils.translation import gettext as _

from shop.imports.problems import FileError
from shop.imports.reading import archives, workbook

MAX_BYTES = 100 * 2**20
MAX_UNPACKED = 500 * 2**20
MAX_SHEETS = 100
WORKBOOK_SECONDS = 120
# .xlsx and .ods files are ZIP archives; .xls files are OLE containers.
WORKBOOK_SIGNATURES = (archives.SIGNATURE, b"\xd0\xcf\x11\xe0")
INVISIBLE = re.compile("[\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}]")


def read_sheets(source: Path | bytes) -> dict[str, str]:
    data = source if isinstance(source, bytes) else _read(source)
    if len(data) > MAX_BYTES:
        raise FileError(too_large())
    sheets = _workbook(data) if data.startswith(WORKBOOK_SIGNATURES) else {"": _decode(data)}
    if any("\0" in name or "\0" in text for name, text in sheets.items()):
        raise _not_a_table()
    filled = {name: text for name, text in sheets.items() if re.search(r'[^\s",]', text)}
    if not filled:
        raise FileError(_("The file is empty."))
    if len(filled) > MAX_SHEETS:
        raise FileError(_("A workbook can have %s sheets at most.") % MAX_SHEETS)
    return {
        name: unicodedata.normalize("NFC", INVISIBLE.sub("", text)) for name, text in filled.items()
    }


def unpacked_size(data: bytes) -> int:
    """Raises FileError past the limit."""
    if not data.startswith(archives.SIGNATURE):
        return len(data)
    with archives.open_archive(data, MAX_UNPACKED) as archive:
        return sum(each.file_size for each in archive.infolist())


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(
            _("Cannot read %(path)s: %(cause)s.") % {"path": path, "cause": error.strerror}
        ) from error


def _decode(data: bytes) -> str:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if match is None:
        raise _not_a_table()
    return str(match)


def _workbook(data: bytes) -> dict[str, str]:
    unpacked_size(data)
    # -P, or numbers.py beside that file would shadow the standard library's.
    command = [sys.executable, "-P", workbook.__file__]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=WORKBOOK_SECONDS
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        raise FileError(
            _(
                "This workbook cannot be read: it is damaged, locked by a password or too large, "
                "or it is another kind of archive. Save the sheet as CSV, in UTF-8."
            )
        ) from error
    sheets: dict[str, str] = json.loads(done.stdout)
    return sheets


def _not_a_table() -> FileError:
    return FileError(_("This is not a CSV file or a workbook. Save it as CSV, in UTF-8."))


def too_large() -> str:
    return _("A file can be %d MB at most. Split it.") % (MAX_BYTES // 2**20)

"""ZIP archives, which workbooks are too. Nothing is ever unpacked to disk."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _

from shop.imports.problems import FileError

SIGNATURE = b"PK\x03\x04"
MAX_ENTRIES = 100_000
# What `zipfile` and its codecs raise on damaged, encrypted or exotic archives.
DAMAGE = (
    *(BadZipFile, EOFError, OSError, OverflowError, RuntimeError, ValueError),
    *(lzma.LZMAError, zlib.error),
)


@contextmanager
def open_archive(source: Path | bytes, max_unpacked: int) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise FileError(
            _("Cannot read %(path)s: %(cause)s.")
            % {"path": error.filename, "cause": error.strerror}
        ) from error
    except DAMAGE as error:
        raise FileError(_("The file is damaged, or is not a ZIP archive.")) from error
    with archive:
        if len(archive.infolist()) > MAX_ENTRIES:
            raise FileError(
                _("An archive can hold %s files at most. Split it.") % f"{MAX_ENTRIES:,}"
            )
        if sum(each.file_size for each in archive.infolist()) > max_unpacked:
            raise FileError(
                _("It unpacks to more than %s MB. Split it.") % f"{max_unpacked // 2**20:,}"
            )
        yield archive

"""ZIP archives, which workbooks are too. Nothing is ever unpacked to disk."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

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
        raise FileError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except DAMAGE as error:
        raise FileError("The file is damaged, or is not a ZIP archive.") from error
    with archive:
        if len(archive.infolist()) > MAX_ENTRIES:
            raise FileError(f"An archive can hold {MAX_ENTRIES:,} files at most. Split it.")
        if sum(each.file_size for each in archive.infolist()) > max_unpacked:
            raise FileError(f"It unpacks to more than {max_unpacked // 2**20:,} MB. Split it.")
        yield archive

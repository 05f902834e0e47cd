"""Private files and folders, and locks that the kernel frees however their holder ends."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from config.errors import StartError


def make_private_folder(path: Path, owner: int) -> None:
    """Make a folder that only the user with the id `owner` can enter."""
    path.mkdir(mode=0o700, exist_ok=True)
    if path.lstat().st_uid not in (owner, os.geteuid()):
        raise StartError(f"{path} belongs to another user. Run the command as that user.")
    os.chown(path, owner, -1)
    path.chmod(0o700)


@contextmanager
def writing_privately(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read, and that appears whole or not at all."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def copy_privately(source: Path, target: Path) -> None:
    with source.open("rb") as original, writing_privately(target) as copy:
        shutil.copyfileobj(original, copy)


def sync_folder(path: Path) -> None:
    """Make the folder's list of names outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def files_under(folder: Path) -> list[Path]:
    """Their paths from the folder, drafts aside."""
    return [path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file()]


@contextmanager
def readable_by_all() -> Iterator[None]:
    """Create what the database's user must be able to reach, whatever the umask."""
    umask = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(umask)


@contextmanager
def locked(path: Path) -> Iterator[IO[str]]:
    """Wait for the only lock on a file. A process that inherits the file holds the lock too."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file


def try_lock(file: IO[str]) -> bool:
    """Take the only lock on an open file, unless somebody else holds any."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

"""PostgreSQL's programs: the machine's own, or else conda-forge's, fetched once."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from config import conda
from config.errors import StartError, first_line
from config.postgres.account import Account

OLDEST_VERSION = 15  # the first in which ICU can be a database's locale provider
FETCHED_VERSION = 17
PROGRAMS = ("initdb", "postgres", "pg_dump", "pg_restore", "psql")
# Where Debian, Red Hat and Homebrew install a server without putting it on PATH.
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)


def find_binaries(
    account: Account, version: int | None = None, *, oldest: int = OLDEST_VERSION
) -> Path:
    """The folder of programs of one major version; if none is given, of any from `oldest` on."""
    for folder in _installed_folders():
        found = _version_in(folder, account)
        if found and (found == version if version else found >= oldest):
            return folder
    return _fetched_folder(version or max(FETCHED_VERSION, oldest))


def _installed_folders() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    for pattern in USUAL_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _version_in(folder: Path, account: Account) -> int | None:
    """The major version, if all the programs are there and the account can run them."""
    if not all(shutil.which(folder / program) for program in PROGRAMS):
        return None
    try:
        match = re.search(r"\d+", account.run(folder / "postgres", "--version").stdout)
    except OSError:
        return None
    return int(match[0]) if match else None


def _fetched_folder(version: int) -> Path:
    try:
        return conda.fetch("postgresql", version)
    except Exception as error:  # rattler's exceptions share no base class
        raise StartError(
            f"PostgreSQL {version} is not installed and could not be fetched "
            f"({first_line(error)}). Install it, or set DATABASE_URL."
        ) from error

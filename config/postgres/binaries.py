"""PostgreSQL's programs: the machine's own, or else conda-forge's, fetched once."""

import asyncio
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from config.errors import StartError, first_line
from config.files import locked, readable_by_all
from config.home import standard_folder
from config.postgres.account import Account
from config.terminal import note

OLDEST_VERSION = 15  # the first in which ICU can be a database's locale provider
FETCHED_VERSION = 17
PROGRAMS = ("initdb", "postgres", "pg_dump")
# Where Debian, Red Hat and Homebrew install a server without putting it on PATH.
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)


def find_binaries(account: Account, version: int | None = None) -> Path:
    """The folder of programs of one major version; of any recent one if none is given."""
    for folder in _installed_folders():
        found = _version_in(folder, account)
        if found and (found == version if version else found >= OLDEST_VERSION):
            return folder
    return _fetched_folder(version or FETCHED_VERSION)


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
    prefix = standard_folder() / f"postgresql-{version}"
    finished = prefix / "finished"
    if finished.exists():
        return prefix / "bin"
    try:
        with readable_by_all():
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with locked(prefix.with_suffix(".lock")):
                if not finished.exists():
                    note(f"Fetching PostgreSQL {version} from conda-forge into {prefix}")
                    shutil.rmtree(prefix, ignore_errors=True)
                    asyncio.run(_install(version, prefix))
                    finished.touch()
    except Exception as error:  # rattler's exceptions share no base class
        raise StartError(
            f"PostgreSQL {version} is not installed and could not be fetched "
            f"({first_line(error)}). Install it, or set DATABASE_URL."
        ) from error
    return prefix / "bin"


async def _install(version: int, prefix: Path) -> None:
    import rattler  # slow to load, and needed once

    downloads = prefix / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {version}.*"],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads)
    shutil.rmtree(downloads)

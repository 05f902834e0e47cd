"""Static files, hashed and compressed again only when one has changed."""

import shutil
from pathlib import Path

from django.contrib.staticfiles import finders
from django.core.management import call_command

from config.files import locked
from config.home import Home


def collect_static(home: Home) -> None:
    with locked(home.locks / "static"):  # web servers may share a data folder
        _collect_into(home.static)


def _collect_into(folder: Path) -> None:
    record = folder.with_suffix(".sources")
    sources = _describe_sources()
    if folder.exists() and record.exists() and record.read_text() == sources:
        return
    record.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    call_command("collectstatic", interactive=False, verbosity=0)
    record.write_text(sources)


def _describe_sources() -> str:
    paths = (
        Path(storage.path(name))
        for finder in finders.get_finders()
        for name, storage in finder.list([])
    )
    return "\n".join(f"{path!r} {path.stat().st_ctime_ns}" for path in sorted(paths))

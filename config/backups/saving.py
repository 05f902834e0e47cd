"""Taking a backup. Old ones go only once a new one is safely on disk."""

import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from config.backups.shelf import Backup, backups_in, surplus
from config.errors import StartError
from config.files import copy_privately, files_under, locked, sync_folder, writing_privately
from config.home import Home
from config.postgres import dumps
from config.postgres.client import has_tables, server_version

RESERVE = 64 * 2**20  # bytes left for the database, which a full disk stops


def back_up(home: Home, *, replaced: bool = False) -> Backup:
    """Save the database, the photos and the keys, while the shop runs or not."""
    if not has_tables():
        raise StartError(f"There is no shop in {home.path} to back up. Is LARDER_HOME set?")
    try:
        home.backups.mkdir(mode=0o700, exist_ok=True)
        with locked(home.backups / ".lock"):
            backup = Backup.named(home.backups, datetime.now(UTC), replaced=replaced)
            _write_whole(home, backup)
            if not replaced:  # or the backup that is about to be restored might go
                # Those dated later, by a clock that ran ahead, must not push this one out.
                for old in surplus([each for each in backups_in(home.backups) if each <= backup]):
                    shutil.rmtree(old.path.rename(_draft(home).path))
    except OSError as error:
        raise StartError(f"Cannot back up into {home.backups}: {error.strerror}") from error
    return backup


def _draft(home: Home) -> Backup:
    """Where a backup is while it is being made or deleted, so that half of one never counts."""
    return Backup(home.backups / ".unfinished")


def _write_whole(home: Home, backup: Backup) -> None:
    draft = _draft(home)
    shutil.rmtree(draft.path, ignore_errors=True)
    previous = next((old for old in backups_in(home.backups) if old.dump.exists()), None)
    expected = previous.dump.stat().st_size if previous else 0
    if shutil.disk_usage(home.backups).free < expected + RESERVE:
        raise StartError(f"Cannot back up into {home.backups}: the disk is nearly full")
    try:
        draft.media.mkdir(parents=True)
        draft.path.chmod(0o700)
        dumps.dump(draft.dump)  # first: a photo is stored before the row that names it
        for name in files_under(home.media):
            earlier_copy = previous.media / name if previous else None
            _save_photo(home.media / name, draft.media / name, earlier_copy)
        for key in filter(Path.exists, home.keys):
            copy_privately(key, draft.path / key.name)
        with writing_privately(draft.postgresql_version) as file:
            file.write(b"%d\n" % server_version())
        for folder, _, _ in os.walk(draft.path):
            sync_folder(Path(folder))
        draft.path.rename(backup.path)
        sync_folder(home.backups)
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)


def _save_photo(photo: Path, copy: Path, earlier_copy: Path | None) -> None:
    """A photo is named by its content, so backups share one copy, by hard links."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # it is new, or this disk has no links
        if earlier_copy and earlier_copy.stat().st_size == photo.stat().st_size:
            copy.hardlink_to(earlier_copy)
            return
    with suppress(FileNotFoundError):  # deleted meanwhile
        copy_privately(photo, copy)

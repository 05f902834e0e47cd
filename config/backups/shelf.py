"""Backups, and dumps taken before migrating: how they are named and laid out, and which stay."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, TypeVar

STAMP = "%Y-%m-%dT%H%M%S.%fZ"
REPLACED = "-replaced"  # ends the name of what a restore saved before overwriting it
NAME = re.compile(rf"\d{{4}}-\d\d-\d\dT\d{{6}}\.\d{{6}}Z({REPLACED})?")
LATEST_KEPT = 3
DAYS_KEPT = 7
WEEKS_KEPT = 5
DUMPS_KEPT = 5

T = TypeVar("T")


@dataclass(frozen=True, order=True)
class Backup:
    path: Path

    @classmethod
    def named(cls, shelf: Path, moment: datetime, *, replaced: bool = False) -> Self:
        return cls(shelf / f"{moment.astimezone(UTC):{STAMP}}{REPLACED if replaced else ''}")

    @property
    def taken_at(self) -> datetime:
        return datetime.strptime(self.path.name.removesuffix(REPLACED), STAMP).replace(tzinfo=UTC)

    @property
    def was_replaced(self) -> bool:
        return self.path.name.endswith(REPLACED)

    @property
    def dump(self) -> Path:
        return self.path / "database.dump"

    @property
    def postgresql_version(self) -> Path:
        return self.path / "postgresql-version"

    @property
    def media(self) -> Path:
        return self.path / "media"


def backups_in(shelf: Path) -> list[Backup]:
    """The finished ones, newest first. Whatever else is in the folder is not ours."""
    paths = (path for path in shelf.glob("*") if NAME.fullmatch(path.name))
    return sorted(map(Backup, paths), reverse=True)


def latest_taken(shelf: Path) -> datetime | None:
    """One from a clock that ran ahead does not count: it would stand in for every night's."""
    now = datetime.now(UTC)
    return next((each.taken_at for each in backups_in(shelf) if each.taken_at <= now), None)


def surplus(backups: list[Backup]) -> list[Backup]:
    """Days and weeks count only if they have a backup, so that time alone deletes none."""
    replaced = [backup for backup in backups if backup.was_replaced]
    ordinary = [backup for backup in backups if not backup.was_replaced]
    kept = {
        *replaced[:LATEST_KEPT],
        *ordinary[:LATEST_KEPT],
        *_newest_of_each(ordinary, lambda each: each.taken_at.date())[:DAYS_KEPT],
        *_newest_of_each(ordinary, lambda each: each.taken_at.isocalendar()[:2])[:WEEKS_KEPT],
    }
    return [backup for backup in backups if backup not in kept]


def dump_name(moment: datetime, migrations_applied: int) -> str:
    return f"{moment.astimezone(UTC):{STAMP}}-{migrations_applied}.dump"


def surplus_dumps(folder: Path) -> list[Path]:
    """Each schema keeps one, or retries of a broken migration would push out the one before it."""
    dumps = sorted(folder.glob("*Z-*.dump"), reverse=True)
    by_schema = _newest_of_each(dumps, lambda each: each.stem.rpartition("-")[2])
    return [each for each in dumps[DUMPS_KEPT:] if each not in by_schema[:DUMPS_KEPT]]


def _newest_of_each(newest_first: list[T], group: Callable[[T], Hashable]) -> list[T]:
    newest: dict[Hashable, T] = {}
    for each in newest_first:
        newest.setdefault(group(each), each)
    return list(newest.values())

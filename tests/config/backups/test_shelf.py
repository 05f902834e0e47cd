from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from config.backups.nightly import is_due
from config.backups.shelf import (
    DUMPS_KEPT,
    Backup,
    backups_in,
    dump_name,
    latest_taken,
    surplus,
    surplus_dumps,
)

SUNDAY = datetime(2024, 6, 30, 3, tzinfo=UTC)


def kept_of(shelf, moments, replaced=()):
    backups = [Backup.named(shelf, moment) for moment in moments]
    backups += [Backup.named(shelf, moment, replaced=True) for moment in replaced]
    backups.sort(reverse=True)
    return [backup.taken_at for backup in backups if backup not in surplus(backups)]


def test_a_week_of_nights_and_a_month_of_weeks_are_kept(tmp_path):
    kept = kept_of(tmp_path, [SUNDAY - timedelta(days=days) for days in range(100)])
    assert [(SUNDAY - moment).days for moment in kept] == [0, 1, 2, 3, 4, 5, 6, 7, 14, 21, 28]


def test_a_busy_day_pushes_out_neither_the_nights_nor_what_a_restore_replaced(tmp_path):
    nights = [SUNDAY - timedelta(days=days) for days in range(1, 7)]
    busy = [SUNDAY + timedelta(minutes=minutes) for minutes in range(30, 0, -1)]
    assert kept_of(tmp_path, busy + nights, [SUNDAY]) == [*busy[:3], SUNDAY, *nights]


def test_only_finished_backups_count_and_none_from_the_future(tmp_path):
    for name in (".unfinished", "notes", "2024-07-01"):
        (tmp_path / name).mkdir()
    assert backups_in(tmp_path) == backups_in(tmp_path / "missing") == []
    for moment in (SUNDAY, SUNDAY.replace(year=2999)):
        Backup.named(tmp_path, moment).path.mkdir()
    assert latest_taken(tmp_path) == SUNDAY


@pytest.mark.parametrize(
    ("latest", "now", "due"),
    [
        ("2024-06-01 03:05", "2024-06-02 02:55", False),
        ("2024-06-01 03:05", "2024-06-02 03:00", True),
        ("2024-06-02 02:00", "2024-06-02 03:00", True),
        ("2024-06-01 17:00", "2024-06-04 09:00", True),
        ("2024-10-26 03:05", "2024-10-27 02:30", False),
    ],
)
def test_a_backup_is_due_once_three_has_struck_on_the_shops_clock(latest, now, due):
    zone = ZoneInfo("Europe/Berlin")
    latest, now = (datetime.fromisoformat(text).replace(tzinfo=zone) for text in (latest, now))
    assert is_due(latest.astimezone(UTC), now.astimezone(UTC), zone) == due


def test_retries_of_a_broken_migration_never_push_out_the_dump_from_before_it(tmp_path):
    dumps = [
        tmp_path / dump_name(SUNDAY + timedelta(minutes=attempt), 41 if attempt else 40)
        for attempt in range(20)
    ]
    for dump in dumps:
        dump.touch()
        for old in surplus_dumps(tmp_path):
            old.unlink()
    assert sorted(tmp_path.iterdir()) == [dumps[0], *dumps[-DUMPS_KEPT:]]

import pytest

from config.home import Home
from config.launcher import housekeeping


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    home.prepare()
    return home


def test_a_log_is_rotated_and_capped_under_a_writer_that_keeps_it_open(home, monkeypatch):
    monkeypatch.setattr(housekeeping, "LOG_BYTES", 3)
    with (home.logs / "postgres.log").open("a", buffering=1) as log:
        for number in range(9):
            log.write(f"line {number}\n")
            housekeeping.tidy(home)
        log.write("9\n")
    housekeeping.tidy(home)
    lines = [path.read_text().strip() for path in sorted(home.logs.iterdir())]
    assert lines == ["9", "line 8", "line 7", "line 6", "line 5"]


def test_only_the_newest_mail_is_kept(home, monkeypatch):
    monkeypatch.setattr(housekeeping, "MAIL_KEPT", 2)
    for day in range(1, 6):
        (home.mail / f"2024060{day}-090000-1.log").touch()
    housekeeping.tidy(home)
    assert sorted(path.name[:8] for path in home.mail.iterdir()) == ["20240604", "20240605"]

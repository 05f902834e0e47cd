"""`larder backup` and `larder restore`, as real processes. The tests tell one story, in order."""

import os
import shutil
from pathlib import Path
from urllib.error import HTTPError

import psycopg
import pytest
from psycopg import sql

from config.backups.shelf import backups_in
from config.files import files_under
from config.home import Home
from config.postgres.cluster import Cluster
from config.waiting import wait_until
from tests.services import PATIENCE, external_database, temporary_larder

STOCK = """
import io
from PIL import Image
from shop.catalogue.photos import renditions
from django.db import transaction
from tests import factories, grocery
transaction.atomic(grocery.stock_and_fit)()
factories.order(factories.user().household, {factories.product("Crème fraîche"): 2})
picture = io.BytesIO()
Image.linear_gradient("L").resize((600, 600)).save(picture, "PNG")
for rendition in renditions(picture):
    rendition.store()
"""
TABLES = "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('public', 'pgmq')"
SEQUENCES = "SELECT schemaname, sequencename, last_value FROM pg_sequences ORDER BY 1, 2"


@pytest.fixture(scope="module")
def original():
    with temporary_larder() as larder:
        larder.python(STOCK)
        larder.backup = Path(larder.run("backup").stdout.strip())
        larder.contents = contents_of(larder)
        yield larder


@pytest.fixture(scope="module")
def restored(original):
    with temporary_larder() as larder:
        larder.run("restore", original.backup)
        yield larder


def rows_in(conninfo):
    with psycopg.connect(conninfo) as database:
        rows = sql.SQL("SELECT row::text FROM {} row ORDER BY 1")
        return {"sequences": database.execute(SEQUENCES).fetchall()} | {
            name: database.execute(rows.format(sql.Identifier(*name))).fetchall()
            for name in database.execute(TABLES).fetchall()
        }


def contents_of(larder):
    cluster = Cluster(Home(larder.home))
    with cluster.in_use():
        return rows_in(cluster.conninfo)


def photos_in(folder):
    return {name: (folder / "media" / name).read_bytes() for name in files_under(folder / "media")}


def refusal(larder, *arguments):
    result = larder.run(*arguments, check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_backup_restored_into_an_empty_folder_matches_every_table_and_photo(original, restored):
    assert original.contents["public", "orders_order"]
    assert contents_of(restored) == original.contents
    assert len(photos_in(original.home)) == 2
    assert photos_in(restored.home) == photos_in(original.home)
    assert Home(restored.home).read_secret_key() == Home(original.home).read_secret_key()
    assert restored.processes() == []


def test_backups_are_private_and_rotated_and_share_their_photos(original):
    shelf = original.home / "backups"
    for year in (*range(2001, 2010), *range(2901, 2910)):
        (shelf / f"{year}-01-01T030000.000000Z").mkdir()

    second = Path(original.run("backup").stdout.strip())

    assert second.exists()
    assert backups_in(shelf)[-1].taken_at.year in (2004, 2005)  # the later, if midnight has passed
    assert [path for path in (second, *second.rglob("*")) if path.stat().st_mode & 0o077] == []
    for name in photos_in(original.home):
        assert (second / "media" / name).samefile(original.backup / "media" / name)
        assert not (second / "media" / name).samefile(original.home / "media" / name)


def test_a_backup_that_cannot_be_written_leaves_the_others_as_they_were(original, monkeypatch):
    shelf = original.home / "backups"
    before = sorted(shelf.rglob("*"))
    small_files_only = ("sh", "-c", 'ulimit -f 40; exec "$@"', "sh")
    monkeypatch.setattr(original, "program", small_files_only + original.program)
    with Cluster(Home(original.home)).in_use():
        assert "The dump failed" in refusal(original, "backup")
    assert sorted(shelf.rglob("*")) == before


def test_the_restored_shop_serves_its_photos_and_nothing_else_in_its_folder(original, restored):
    os.utime(restored.home / "postgres/PG_VERSION", (0, 0))  # as if it had been off for nights
    restored.up()

    assert "Crème fraîche" in restored.get("/search/?q=creme").read().decode()
    for name, photo in photos_in(original.home).items():
        assert restored.get(f"/media/{name}").read() == photo
    assert wait_until(lambda: backups_in(restored.home / "backups"), PATIENCE)
    assert wait_until(lambda: files_under(restored.home / "mail"), PATIENCE)
    (restored.home / "media/customers.csv").write_text("an upload")
    private = [
        path
        for folder in ("backups", "mail", "logs")
        for path in (Path(folder) / name for name in files_under(restored.home / folder))
    ]
    for path in ("secret-key", "customers.csv", *private):
        for root in ("/", "/media/", "/media/../", "/media/photos/../../", "/static/../"):
            with pytest.raises(HTTPError, match="404"):
                restored.get(f"{root}{path}")


def test_a_running_shop_is_never_replaced(original, restored):
    assert "already running" in refusal(restored, "restore", "--replace", original.backup)
    restored.stop()
    cluster = Cluster(Home(restored.home))
    with cluster.in_use(), psycopg.connect(cluster.conninfo):
        assert "in use" in refusal(restored, "restore", "--replace", original.backup)


def test_neither_a_forgotten_flag_nor_a_damaged_backup_changes_a_shop(original, restored):
    before = contents_of(restored)
    damaged = shutil.copytree(original.backup, restored.folder / "damaged") / "database.dump"
    os.truncate(damaged, damaged.stat().st_size - 2000)

    assert "--replace" in refusal(restored, "restore", original.backup)
    assert "is as it was" in refusal(restored, "restore", "--replace", damaged.parent)
    assert contents_of(restored) == before


def test_replacing_saves_the_shop_first_and_that_can_move_to_another_server(
    original, restored, larder, postgres
):
    before = contents_of(restored)
    assert before != original.contents

    report = restored.run("restore", "--replace", original.backup).stderr

    assert contents_of(restored) == original.contents
    saved = backups_in(restored.home / "backups")[0].path
    assert str(saved) in report
    larder.environment = {"DATABASE_URL": external_database(postgres, "moved")}
    larder.run("restore", saved)
    assert rows_in(larder.environment["DATABASE_URL"]) == before


def test_the_dump_from_before_a_migration_takes_a_shop_back_to_that_version(restored):
    restored.run("migrate", "sessions", "zero")
    older = contents_of(restored)
    restored.run("migrate")

    restored.run("restore", "--replace", max((restored.home / "dumps").iterdir()))

    assert contents_of(restored) == older
    assert photos_in(restored.home)

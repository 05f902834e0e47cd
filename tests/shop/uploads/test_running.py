from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.imports.products import import_products
from shop.uploads.kinds import KINDS
from shop.uploads.models import Part, Progress, Stage, Upload
from shop.uploads.running import MAX_ATTEMPTS
from shop.uploads.services import apply_upload, discard_upload, start_upload
from shop.uploads.tasks import KEPT_DAYS, run_upload, sweep_uploads

committing = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(admin_user, no_broker):
    """Applied, with its message lost."""
    file = SimpleUploadedFile("list.csv", b"sku,name,price\nA,Milk,1\nB,Ham,2\n")
    started = start_upload("products", file, admin_user, timezone.now())
    apply_upload(started, started.version, admin_user)
    return started


@pytest.fixture
def before_commit(monkeypatch):
    def arrange(step):
        def importer(job):
            import_products(job)
            step()

        monkeypatch.setitem(KINDS, "products", replace(KINDS["products"], importer=importer))

    return arrange


def elsewhere(step):
    def run():
        try:
            return step()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result(timeout=30)


def die():
    raise SystemExit


@committing
def test_while_it_runs_others_see_its_progress_and_none_of_its_rows(upload, before_commit):
    seen = []

    def look():
        sweep_uploads()  # a second worker passes it by
        with pytest.raises(Refusal, match="being worked on"):
            discard_upload(upload)
        seen.append((Progress.objects.get().percent, Product.objects.count()))

    before_commit(lambda: elsewhere(look))
    run_upload(upload.pk)
    run_upload(upload.pk)
    assert (seen, Product.objects.count()) == ([(75, 0)], 2)


@committing
def test_the_sweep_finishes_what_a_dead_worker_began(upload, before_commit):
    before_commit(die)
    with pytest.raises(SystemExit):
        run_upload(upload.pk)
    assert not Product.objects.exists()
    before_commit(lambda: None)
    sweep_uploads()
    assert (Upload.objects.get().stage, Product.objects.count()) == (Stage.DONE, 2)


@committing
def test_a_file_that_kills_every_worker_is_given_up(upload, before_commit):
    before_commit(die)
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            sweep_uploads()
    sweep_uploads()
    upload.refresh_from_db()
    assert (upload.stage, Product.objects.count()) == (Stage.REFUSED, 0)
    assert "broke off" in upload.report.error


def test_a_fault_that_arose_since_the_preview_imports_nothing(upload):
    Product.objects.create(sku="0A", name="Milk", price=1)
    sweep_uploads()
    upload.refresh_from_db()
    assert (upload.stage, Product.objects.count()) == (Stage.REFUSED, 1)


def test_old_uploads_are_forgotten(upload):
    Upload.objects.update(created_at=timezone.now() - timedelta(days=KEPT_DAYS, seconds=1))
    sweep_uploads()
    assert not Upload.objects.exists()
    assert not Part.objects.exists()

"""Checking or importing an upload. Its row lock says that someone is at it, and dies with them."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from shop.core.current import open_shop
from shop.imports.job import Job, review_import
from shop.imports.layouts.mapping import Choices, fingerprint
from shop.imports.reading.numbers import DECIMAL_MARKS
from shop.imports.reading.reader import column_name
from shop.imports.report import Report
from shop.uploads.kinds import KINDS
from shop.uploads.models import WORKING, SavedMapping, Stage, Upload
from shop.uploads.progress import attempt

# After these, the file may be what kills its worker.
MAX_ATTEMPTS = 3
MAX_MAPPINGS = 100


@open_shop()
@transaction.atomic
def work_on(pk: int, now: datetime) -> None:
    """The import and the word that it is done commit together, so it is safe to run twice."""
    waiting = Upload.objects.filter(pk=pk, stage__in=WORKING)
    upload = waiting.select_for_update(skip_locked=True, no_key=True).first()
    if upload is None:
        return
    if upload.progress.attempts >= MAX_ATTEMPTS:
        report = Report(error=_("The work broke off several times. Try a smaller file."))
    else:
        with attempt(upload) as progress:
            report = review_import(KINDS[upload.kind].importer, _job(upload, now, progress))
    upload.outcome = asdict(report)
    if report.columns and not report.layout:
        # So that the import reads the file as its preview did, whatever is remembered meanwhile.
        upload.mapping = {column_name(each["heading"]): each["read_as"] for each in report.columns}
    if report.faulty:
        upload.stage = Stage.REFUSED
    elif upload.stage == Stage.CHECKING:
        upload.stage = Stage.READY
    else:
        upload.stage = Stage.DONE
        upload.parts.all().delete()
        _remember(upload, now)
    upload.save(update_fields=["outcome", "mapping", "stage"])


def _job(upload: Upload, now: datetime, progress: Callable[[float], None]) -> Job:
    saved = SavedMapping.objects.filter(kind=upload.kind).values_list("fingerprint", "mapping")
    return Job(
        upload.content(),
        now,
        dry_run=upload.stage == Stage.CHECKING,
        decimal_mark=DECIMAL_MARKS.get(upload.decimal_mark),
        date_order=upload.date_order or None,
        sheet=upload.sheet,
        choices=Choices(upload.mapping, guess=True, remembered=dict(saved)),
        by=upload.by,
        progress=progress,
    )


def _remember(upload: Upload, now: datetime) -> None:
    """Not for a file in our own columns, where ignoring one is meant for that file alone."""
    layout = KINDS[upload.kind].layout
    if layout and any(name not in layout for name in upload.mapping):
        SavedMapping.objects.update_or_create(
            {"mapping": upload.mapping, "used_at": now},
            kind=upload.kind,
            fingerprint=fingerprint(upload.mapping),
        )
        oldest = SavedMapping.objects.order_by("-used_at")[MAX_MAPPINGS:]
        SavedMapping.objects.filter(pk__in=oldest).delete()

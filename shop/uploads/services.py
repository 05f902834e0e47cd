"""What staff do with uploads, by page or by API."""

import codecs
import tempfile
from datetime import datetime
from typing import IO, Any

from django.contrib.auth.models import AnonymousUser
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.core.background import send_on_commit
from shop.core.current import current_shop
from shop.core.errors import Refusal
from shop.imports.exports import run_export
from shop.imports.problems import FileError
from shop.imports.reading.reader import column_name
from shop.imports.reading.sheets import MAX_BYTES, too_large, unpacked_size
from shop.uploads.kinds import KINDS, kinds_for
from shop.uploads.models import Part, Progress, Stage, Subject, Upload
from shop.uploads.running import work_on
from shop.uploads.tasks import run_upload

MAX_OPEN = 20
PART_BYTES = 4 * 2**20
# Up to this size, unpacked, a preview is made at once and does not wait for the worker.
SMALL_BYTES = 512 * 2**10


def uploads_for(user: User | AnonymousUser) -> QuerySet[Upload]:
    return Upload.objects.filter(kind__in=kinds_for(user)).select_related("by", "progress")


def start_upload(kind: str, file: "UploadedFile[Any]", by: User, now: datetime) -> Upload:
    if (file.size or 0) > MAX_BYTES:
        raise Refusal("too_large", too_large())
    if Upload.objects.filter(kind=kind).exclude(stage=Stage.DONE).count() >= MAX_OPEN:
        message = _("%d files of this kind are waiting. Import or discard one first.")
        raise Refusal("too_many_uploads", message % MAX_OPEN)
    with transaction.atomic():
        upload = Upload.objects.create(kind=kind, name=str(file.name)[-200:], by=by, created_at=now)
        Progress.objects.create(upload=upload)
        while data := file.read(PART_BYTES):
            Part.objects.create(upload=upload, data=data)
    return _check(upload, now)


def reread_upload(upload: Upload, now: datetime, **choices: Any) -> Upload:
    """With another `sheet`, `decimal_mark`, `date_order` or `mapping` from headings to columns."""
    if "mapping" in choices:
        choices["mapping"] = {column_name(name): to for name, to in choices["mapping"].items()}
    if choices.get("sheet", upload.report.sheet) != upload.report.sheet:
        choices["mapping"] = {}
    idle = Upload.objects.filter(pk=upload.pk, stage__in=[Stage.READY, Stage.REFUSED])
    with transaction.atomic():
        if not idle.update(stage=Stage.CHECKING, version=F("version") + 1, **choices):
            raise Refusal("upload_busy", _("This file is being worked on, or has been imported."))
        Progress.objects.filter(upload=upload).update(percent=0, attempts=0)
    return _check(upload, now)


@transaction.atomic
def apply_upload(upload: Upload, version: int, by: User) -> None:
    """`version` is that of the preview that was seen. Asking again changes nothing."""
    previewed = Upload.objects.filter(pk=upload.pk, version=version)
    if previewed.filter(stage=Stage.READY).update(stage=Stage.IMPORTING, by=by):
        Progress.objects.filter(upload=upload).update(percent=0, attempts=0)
        send_on_commit(run_upload, upload.pk)
    elif not previewed.filter(stage__in=[Stage.IMPORTING, Stage.DONE]).exists():
        message = _("The file has faults, or its preview has changed. Please look at it again.")
        raise Refusal("upload_not_ready", message)


@transaction.atomic
def discard_upload(upload: Upload) -> None:
    if not Upload.objects.filter(pk=upload.pk).select_for_update(skip_locked=True).first():
        raise Refusal("upload_busy", _("This file is being worked on. Please wait for it."))
    upload.delete()


def export_download(kind: str, now: datetime) -> FileResponse:
    exporter = KINDS[kind].exporter
    assert exporter
    file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    # With a byte-order mark, without which Excel garbles accents.
    run_export(exporter, codecs.getwriter("utf-8-sig")(file))
    file.seek(0)
    name = f"{kind}-{current_shop().day_of(now)}.csv"
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv")


def _check(upload: Upload, now: datetime) -> Upload:
    if _is_small(upload):
        work_on(upload.pk, now)
    else:
        send_on_commit(run_upload, upload.pk)
    return Upload.objects.select_related("by", "progress").get(pk=upload.pk)


def _is_small(upload: Upload) -> bool:
    if upload.kind == Subject.PHOTOS or upload.parts.count() > 1:
        return False
    try:
        return unpacked_size(upload.content()) <= SMALL_BYTES
    except FileError:
        return True  # it is refused as quickly again

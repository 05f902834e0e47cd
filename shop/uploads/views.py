"""The admin's pages for files."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from shop.core.admin import admin_page
from shop.core.errors import Refusal
from shop.core.views import refusal_as_message
from shop.fulfilment.access import staff_of
from shop.imports.problems import without_advice
from shop.imports.product_report import LARGE_CHANGE
from shop.imports.reading.sheets import MAX_BYTES
from shop.uploads import services
from shop.uploads.forms import ReadingForm, UploadForm
from shop.uploads.kinds import KINDS, kinds_for
from shop.uploads.models import Stage, Upload
from shop.uploads.tasks import KEPT_DAYS

RECENT = 100


@require_http_methods(["GET", "HEAD", "POST"])
def files(request: HttpRequest) -> HttpResponse:
    kinds = kinds_for(request.user)
    if not kinds:
        raise PermissionDenied
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(kinds, *data, initial={"kind": request.GET.get("kind", kinds[0])})
    if form.is_valid():
        try:
            started = services.start_upload(
                by=staff_of(request), now=timezone.now(), **form.cleaned_data
            )
        except Refusal as refusal:
            form.add_error("file", refusal.message)
        else:
            return redirect(started)
    return _page(
        request,
        "files",
        title=_("Import and export"),
        form=form,
        megabytes=MAX_BYTES // 2**20,
        days=KEPT_DAYS,
        exports=[each for each in kinds if KINDS[each].exporter],
        uploads=services.uploads_for(request.user).defer("outcome", "mapping")[:RECENT],
    )


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(services.uploads_for(request.user), pk=pk)
    if request.method == "POST":
        with refusal_as_message(request):
            if "discard" in request.POST:
                services.discard_upload(upload)
                return redirect("files")
            _continue(request, upload)
        return redirect(upload)
    report = upload.report
    return _page(
        request,
        "upload",
        title=upload.name,
        upload=upload,
        report=report,
        error=_for_the_page(report.error),
        refused=[each | {"cause": _for_the_page(each["cause"])} for each in report.refused],
        large_change=round(100 * LARGE_CHANGE),
        form=_reading_form(upload),
    )


@require_GET
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(services.uploads_for(request.user).defer("outcome"), pk=pk)
    if not upload.working:
        return HttpResponseClientRefresh()
    return render(request, "imports/progress.html", {"upload": upload})


@require_GET
def export(request: HttpRequest, kind: str) -> Any:
    if kind not in KINDS or not KINDS[kind].exporter:
        raise Http404
    if kind not in kinds_for(request.user):
        raise PermissionDenied
    return services.export_download(kind, timezone.now())


def _continue(request: HttpRequest, upload: Upload) -> None:
    """Choices that were changed are previewed first, whichever button was pressed."""
    form = _reading_form(upload, request.POST)
    current = request.POST.get("version") == str(upload.version)
    if not current or (form and not form.is_valid()):
        raise Refusal("upload_changed", _("The preview has changed. Please look at it again."))
    if form and (form.has_changed() or "apply" not in request.POST):
        services.reread_upload(upload, timezone.now(), **form.choices())
        if "apply" in request.POST:
            raise Refusal(
                "upload_changed", _("Nothing is imported yet. This preview has your changes.")
            )
    elif "apply" in request.POST:
        services.apply_upload(upload, upload.version, staff_of(request))


def _reading_form(upload: Upload, data: Any = None) -> ReadingForm | None:
    open_to_change = upload.stage in (Stage.READY, Stage.REFUSED) and KINDS[upload.kind].layout
    return ReadingForm(upload, data) if open_to_change else None


def _for_the_page(cause: str) -> str:
    """It has fields where the command has options."""
    fault = without_advice(cause)
    return _("%s. Settle it under “How the file is read”.") % fault if fault else cause


def _page(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return admin_page(request, f"imports/{name}.html", context)

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from evaluation.status.health import Health
from evaluation.status.tasks import request_evaluation
from shop.core.admin import admin_page
from shop.fulfilment.access import may, staff_page
from shop.office.checklist import has_mail_server
from shop.promotions.models import CHANGE, VIEW

SET_UP = "core.change_shop"
READERS, EVALUATORS = (VIEW, SET_UP), (CHANGE, SET_UP)


@staff_page(*READERS)
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    context = {
        "title": _("Status"),
        "health": Health(timezone.now()),
        "has_mail_server": has_mail_server(),
        "may_evaluate": may(request, *EVALUATORS),
    }
    return admin_page(request, "status/status.html", context)


@staff_page(*EVALUATORS)
@require_POST
def evaluate(request: HttpRequest) -> HttpResponse:
    request_evaluation()
    messages.success(request, _("The evaluation is queued. It takes a few minutes."))
    return redirect("status")

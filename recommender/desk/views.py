"""The history's pages, and the way into and out of the shop on another day."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recommender.desk.editing import stored_promotion
from recommender.desk.forms import PreviewDayForm
from recommender.desk.pages import LIST, require
from shop.core.admin import admin_page
from shop.core.views import redirect_back, refusal_as_message
from shop.promotions.future import begin_preview, end_preview
from shop.promotions.models import VIEW, Change

PAGE_SIZE = 25


def history(request: HttpRequest, pk: str | None = None) -> HttpResponse:
    """Of one promotion, or of all, with those that have been deleted."""
    require(request, VIEW)
    promotion = None if pk is None else stored_promotion(pk)
    changes = promotion.changes.all() if promotion else Change.objects.all()
    context = {
        "title": _("History of %s") % promotion if promotion else _("Who changed what"),
        "promotion": promotion,
        "changes": Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return admin_page(request, "desk/history.html", context)


@require_POST
def visit_day(request: HttpRequest) -> HttpResponse:
    require(request, VIEW)
    form = PreviewDayForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose a day."))
    else:
        with refusal_as_message(request):
            begin_preview(request, form.cleaned_data["day"], timezone.now())
            return redirect_back(request, "offers")
    return redirect_back(request, LIST)


@require_POST
def leave_day(request: HttpRequest) -> HttpResponse:
    end_preview(request)
    return redirect_back(request, LIST)

"""The admin's page for the go-live checklist."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from shop.core.admin import admin_page
from shop.core.views import refusal_as_message
from shop.fulfilment.access import staff_of, staff_page
from shop.office import checklist


@staff_page("core.change_shop")
def go_live(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        user = staff_of(request)
        with refusal_as_message(request):
            checklist.send_test_mail(user)
            messages.success(
                request, _("Sent. See that it reaches %s, and not as spam.") % user.email
            )
        return redirect("go_live")
    checks = list(checklist.checks(request))
    context = {
        "title": _("Go-live checklist"),
        "checks": checks,
        "left": sum(not check.passed for check in checks),
        "has_mail_server": checklist.has_mail_server(),
    }
    return admin_page(request, "office/go_live.html", context)

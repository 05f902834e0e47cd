from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from shop.accounts.credentials import require_password
from shop.accounts.forms import PasswordForm
from shop.accounts.models import account_of, household_of
from shop.core.views import refusal_as_message
from shop.privacy.download import download
from shop.privacy.erasure import delete_account, obstacle
from shop.privacy.personalisation import set_left_out, set_personalised

LEFT_OUT_SHOWN = 20


@login_required
@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    left_out = household_of(request).orders.filter(left_out=True)[:LEFT_OUT_SHOWN]
    return render(request, "privacy/privacy.html", {"left_out": left_out})


@login_required
@require_POST
def switch(request: HttpRequest, *, on: bool) -> HttpResponse:
    set_personalised(household_of(request), personalised=on)
    if on:
        messages.success(request, _("Personalisation is on. Your week will be ready in a moment."))
    else:
        messages.success(request, _("Personalisation is off, and your model is deleted."))
    return redirect("privacy")


@login_required
@require_POST
def leave_out(request: HttpRequest, pk: int, *, left_out: bool) -> HttpResponse:
    order = get_object_or_404(household_of(request).orders, pk=pk)
    set_left_out(order, left_out=left_out)
    if left_out:
        messages.success(request, _("We will not learn from this order."))
    else:
        messages.success(request, _("We will learn from this order again."))
    return redirect(order)


@login_required
@require_POST
def download_data(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        return download(account_of(request), timezone.now())
    return redirect("privacy")


@sensitive_post_parameters()
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user, form = account_of(request), PasswordForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            require_password(user, data["password"])
            delete_account(user, timezone.now())
            logout(request)
            messages.info(request, _("Your account has been deleted."))
            return redirect("home")
    shared = user.household.members.count() > 1
    refusal = None if shared else obstacle(user.household)
    context = {"form": form, "shared": shared, "obstacle": refusal}
    return render(request, "privacy/delete.html", context)

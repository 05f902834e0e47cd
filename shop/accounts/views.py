"""The pages about an account's address and password. django-allauth signs in and out."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import RedirectURLMixin
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django.views.generic import FormView

from shop.accounts import credentials, forms, signing_up, verification
from shop.accounts.models import User, account_of
from shop.core.errors import Refusal
from shop.core.rates import client_of
from shop.core.views import redirect_back, refusal_as_message


@method_decorator([never_cache, sensitive_post_parameters()], name="dispatch")
class SignUpView(RedirectURLMixin, FormView[forms.EmailForm]):
    template_name = "account/signup.html"

    def get_form_class(self) -> type[forms.EmailForm]:
        return forms.EmailForm if settings.SIGN_UP_BY_MAIL else forms.SignUpForm

    def form_valid(self, form: forms.EmailForm) -> HttpResponse:
        destination = self.get_redirect_url()
        with form.showing_errors() as data:
            if user := signing_up.sign_up(client_of(self.request), destination=destination, **data):
                return _welcome(self.request, user, destination)
            query = {"next": destination} if destination else None
            return redirect(reverse("account_signup_sent", query=query))
        return self.form_invalid(form)


@sensitive_post_parameters()
@never_cache
def finish_sign_up(request: HttpRequest, key: str) -> HttpResponse:
    try:
        email, destination = signing_up.read_link(key)
    except Refusal as refusal:
        return render(request, "account/signup_finish.html", {"problem": refusal.message})
    form = forms.FirstPasswordForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            return _welcome(request, signing_up.finish_sign_up(key, **data), destination)
    return render(request, "account/signup_finish.html", {"form": form, "email": email})


def _welcome(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    login(request, user)
    messages.success(request, _("Welcome! Your account is ready."))
    return HttpResponseRedirect(destination or reverse("home"))


@never_cache
def verify(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link changes nothing, as mail scanners open links too."""
    if not isinstance(request.user, User):
        return render(request, "account/verify.html")
    try:
        if request.method == "POST":
            verification.confirm_address(request.user, key)
            messages.success(request, _("Your email address is confirmed."))
            return redirect("account")
        email = verification.address_in(request.user, key)
    except Refusal as refusal:
        return render(request, "account/verify.html", {"problem": refusal.message})
    return render(request, "account/verify.html", {"email": email})


@login_required
@require_POST
def resend(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    with refusal_as_message(request):
        verification.send_verification(user)
        messages.info(request, _("We have sent a link to %s.") % user.email)
    return redirect_back(request, "account")


@sensitive_post_parameters()
@login_required
def change_address(request: HttpRequest) -> HttpResponse:
    user, form = account_of(request), forms.NewAddressForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            credentials.require_password(user, data["password"])
            verification.request_new_address(user, data["email"])
            text = _("We have written to %s. Your address changes when you follow the link.")
            messages.info(request, text % data["email"])
            return redirect("account")
    return render(request, "account/change_address.html", {"form": form})


@sensitive_post_parameters()
@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user, form = account_of(request), forms.NewPasswordForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            credentials.require_password(user, data["password"])
            credentials.change_password(user, data["new_password"])
            update_session_auth_hash(request, user)
            messages.success(request, _("Your password has changed."))
            return redirect("account")
    return render(request, "account/change_password.html", {"form": form})


def request_reset(request: HttpRequest) -> HttpResponse:
    form = forms.EmailForm(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            credentials.request_reset(client_of(request), data["email"])
            return redirect("account_reset_password_done")
    return render(request, "account/request_reset.html", {"form": form})


@sensitive_post_parameters()
@never_cache
def reset(request: HttpRequest, key: str) -> HttpResponse:
    try:
        account = credentials.account_to_reset(key)
    except Refusal as refusal:
        return render(request, "account/reset.html", {"problem": refusal.message})
    form = (forms.ResetForm if account.is_verified else forms.ReclaimForm)(request.POST or None)
    if form.is_valid():
        with form.showing_errors() as data:
            login(request, credentials.reset_password(client_of(request), key, **data))
            messages.success(request, _("Your password has changed."))
            return redirect("account")
    return render(request, "account/reset.html", {"form": form, "account": account})

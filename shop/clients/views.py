from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from shop.accounts.forms import password_field
from shop.accounts.models import User, account_of
from shop.clients.scopes import Scope
from shop.clients.tokens import check_password, issue_token, scopes_open_to, tokens_of
from shop.core.views import refusal_as_error

LIFETIMES = [(7, _("In a week")), (90, _("In 90 days")), (365, _("In a year")), (0, _("Never"))]


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("What will use it?"))
    scopes = forms.MultipleChoiceField(
        label=_("It may"), widget=forms.CheckboxSelectMultiple, initial=[Scope.SHOP_READ]
    )
    days = forms.TypedChoiceField(label=_("It ends"), choices=LIFETIMES, coerce=int, initial=90)
    password = password_field(_("Your password"))

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        scopes: Any = self.fields["scopes"]
        scopes.choices = [(scope.value, scope.label) for scope in scopes_open_to(user)]
        if not user.has_usable_password():
            del self.fields["password"]


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    """The answer to a post shows the new secret, which is stored nowhere."""
    user, secret = account_of(request), ""
    form = TokenForm(request.POST or None, user)
    if form.is_valid():
        wanted = form.cleaned_data
        ends = timezone.now() + timedelta(wanted["days"]) if wanted["days"] else None
        with refusal_as_error(form):
            if "password" in wanted:
                check_password(request, user.email, wanted["password"])
            secret = issue_token(user, wanted["scopes"], wanted["name"], ends)[1]
            form = TokenForm(None, user)
    context = {"form": form, "secret": secret, "tokens": tokens_of(user)}
    return render(request, "clients/tokens.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(account_of(request).api_tokens, pk=pk).delete()
    messages.success(request, _("The token has been revoked."))
    return redirect("tokens")

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.core.errors import Refusal

MAX_PASSWORD = 1000


def email_field(label: StrOrPromise, autocomplete: str = "email") -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": autocomplete})
    return forms.EmailField(label=label, max_length=254, widget=widget)


def password_field(label: StrOrPromise, *, new: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,
        max_length=MAX_PASSWORD,
        strip=False,
        help_text=_("At least 8 characters. A few unrelated words work well.") if new else "",
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


class ActionForm(forms.Form):
    """It only gathers the input. The action judges it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def showing_errors(self) -> Iterator[dict[str, Any]]:
        try:
            yield self.cleaned_data
        except forms.ValidationError as error:
            self.add_error(None, error)
        except Refusal as refusal:
            self.add_error(None, refusal.message)


class SignInForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.fields["login"] = email_field(_("Email address"))
        self.fields["password"] = password_field(_("Password"))
        self.fields["remember"].label = _("Stay signed in")


class EmailForm(ActionForm):
    email = email_field(_("Email address"))


class SignUpForm(EmailForm):
    password = password_field(_("Password"), new=True)


class FirstPasswordForm(ActionForm):
    password = password_field(_("Password"), new=True)


class PasswordForm(ActionForm):
    password = password_field(_("Your password"))


class NewAddressForm(ActionForm):
    email = email_field(_("New email address"))
    password = password_field(_("Your password"))


class NewPasswordForm(ActionForm):
    password = password_field(_("Current password"))
    new_password = password_field(_("New password"), new=True)


class ResetForm(ActionForm):
    new_password = password_field(_("New password"), new=True)


class ReclaimForm(ResetForm):
    start_afresh = forms.BooleanField(
        label=_("I did not make this account: give me an empty one"), required=False
    )

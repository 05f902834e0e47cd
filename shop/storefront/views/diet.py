from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from shop.accounts.diet import FIELDS, amend_diet
from shop.accounts.models import Household, household_of


class DietForm(forms.ModelForm[Household]):
    class Meta:
        model = Household
        fields = FIELDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True


@login_required
def diet(request: HttpRequest) -> HttpResponse:
    household = household_of(request)
    form = DietForm(request.POST if request.method == "POST" else None, instance=household)
    if form.is_valid():
        shown = {name: request.POST.getlist(form[name].html_initial_name) for name in FIELDS}
        amend_diet(household, shown, form.cleaned_data)
        messages.success(request, _("Saved. It applies to everything that we suggest from now on."))
        return redirect("diet")
    return render(request, "storefront/diet.html", {"form": form})

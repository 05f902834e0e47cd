from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from shop.accounts.models import Household, household_of
from shop.core.views import refusal_as_message
from shop.delivery.addresses import save_address
from shop.delivery.forms import AddressForm
from shop.delivery.models import Address


class AllergensForm(forms.ModelForm[Household]):
    class Meta:
        model = Household
        fields = ["allergens"]


@login_required
def account(request: HttpRequest) -> HttpResponse:
    household = household_of(request)
    form = AllergensForm(request.POST if request.method == "POST" else None, instance=household)
    if form.is_valid():
        household.save(update_fields=["allergens"])
        messages.success(request, _("Saved."))
        return redirect("account")
    context = {"form": form, "addresses": household.addresses.all()}
    return render(request, "storefront/account.html", context)


@login_required
def edit_address(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    household = household_of(request)
    address = get_object_or_404(household.addresses, pk=pk) if pk else Address(household=household)
    form = AddressForm(request.POST or None, instance=address)
    if form.is_valid():
        with refusal_as_message(request):
            save_address(address)
            return redirect("account")
    return render(request, "storefront/address.html", {"form": form})


@login_required
@require_POST
def remove_address(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(household_of(request).addresses, pk=pk).delete()
    return redirect("account")

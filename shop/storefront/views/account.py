from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from shop.accounts.models import household_of
from shop.core.views import refusal_as_message
from shop.delivery.addresses import save_address
from shop.delivery.forms import AddressForm
from shop.delivery.models import Address


@login_required
def account(request: HttpRequest) -> HttpResponse:
    context = {"addresses": household_of(request).addresses.all()}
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

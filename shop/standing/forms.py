from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.core.forms import MoneyFormField
from shop.delivery.forms import AddressForm
from shop.delivery.models import Address, Method
from shop.orders.forms import NEW_ADDRESS, QuantityField
from shop.standing.models import Regular, StandingOrder
from shop.standing.schedule import Terms


class TermsForm(forms.Form):
    slot = forms.CharField(required=False)
    every_weeks = forms.TypedChoiceField(
        choices=StandingOrder.Rhythm.choices, coerce=int, widget=forms.RadioSelect
    )
    address = forms.CharField(required=False)
    cap = MoneyFormField(
        label=_("Also add what I will probably need, up to this total (optional)"), required=False
    )
    age_confirmed = forms.BooleanField(required=False)
    note = forms.CharField(
        label=_("Anything we should know each time? (optional)"),
        required=False,
        max_length=500,
        widget=forms.Textarea(attrs={"rows": 2}),
    )

    def __init__(self, data: Any, household: Household, standing: StandingOrder | None) -> None:
        self.addresses = {str(address.pk): address for address in household.addresses.all()}
        initial = {"every_weeks": 1, "address": next(iter(self.addresses), NEW_ADDRESS)}
        if standing:
            initial |= forms.model_to_dict(standing, self.base_fields)
            initial["address"] = str(standing.address_id or next(iter(self.addresses), NEW_ADDRESS))
        super().__init__(data, initial=initial, label_suffix="")
        method = self.data.get("slot") or (standing.method if standing else "")
        is_new = method.startswith(Method.DELIVERY) and self["address"].data not in self.addresses
        self.new_address = AddressForm(
            data if is_new else None,
            instance=Address(household=household),
            use_required_attribute=False,
        )

    def clean(self) -> None:
        if self.new_address.errors:
            raise forms.ValidationError(_("Please complete the address."))

    def terms(self) -> Terms:
        saved = self.addresses.get(self.cleaned_data["address"])
        address = self.new_address.instance if self.new_address.is_bound else saved
        return replace(Terms(**self.cleaned_data), address=address)


class RegularsForm(forms.Form):
    def __init__(self, data: Any, regulars: list[Regular]) -> None:
        super().__init__(data, label_suffix="")
        # One that was added since the page was served is not in the data, and stays as it is.
        self.products = {
            name: regular
            for regular in regulars
            if (name := f"product-{regular.product_id}") and (data is None or name in data)
        }
        for name, regular in self.products.items():
            product = regular.product
            self.fields[name] = QuantityField(product.title, regular.quantity, product.sold_by)

    def quantities(self) -> dict[int, int]:
        return {each.product_id: self.cleaned_data[name] for name, each in self.products.items()}

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.core.forms import MoneyFormField
from shop.delivery.forms import DestinationForm
from shop.delivery.models import Method
from shop.orders.forms import QuantityField
from shop.standing.models import Regular, StandingOrder
from shop.standing.schedule import Terms


class TermsForm(DestinationForm):
    slot = forms.CharField(required=False)
    every_weeks = forms.TypedChoiceField(
        choices=StandingOrder.Rhythm.choices, coerce=int, widget=forms.RadioSelect
    )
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
        self.standing = standing
        initial: dict[str, Any] = {"every_weeks": 1}
        if standing:
            initial |= forms.model_to_dict(standing, self.base_fields, exclude=["address"])
            if standing.address_id:
                initial["address"] = str(standing.address_id)
        super().__init__(data, household, initial=initial, label_suffix="")

    def needs_address(self) -> bool:
        if self.standing and not self.data.get("slot"):
            return self.standing.method == Method.DELIVERY
        return super().needs_address()

    def terms(self) -> Terms:
        return replace(Terms(**self.cleaned_data), address=self.chosen_address())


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
            self.fields[name].show_hidden_initial = True

    def quantities(self) -> dict[int, int]:
        """Only those that were typed, so that an old page undoes no later change."""
        return {
            self.products[name].product_id: self.cleaned_data[name] for name in self.changed_data
        }

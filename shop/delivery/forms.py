from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from shop.accounts.models import Household
from shop.delivery.models import Address, Method

NEW_ADDRESS = "new"
AUTOCOMPLETE = {
    "recipient": "name",
    "street": "street-address",
    "city": "address-level2",
    "postcode": "postal-code",
    "phone": "tel",
}


class AddressForm(forms.ModelForm[Address]):
    class Meta:
        model = Address
        fields = list(AUTOCOMPLETE)
        labels = {"phone": _("Phone (optional)")}
        widgets = {"phone": forms.TelInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, purpose in AUTOCOMPLETE.items():
            self.fields[name].widget.attrs["autocomplete"] = purpose


class DestinationForm(forms.Form):
    """A slot, with one of the household's addresses or a new one."""

    slot = forms.CharField()
    address = forms.CharField(required=False)

    def __init__(self, data: Any, household: Household, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.household = household
        saved = household.addresses.all() if household.pk else []
        self.addresses = {str(address.pk): address for address in saved}
        self.initial.setdefault("address", next(iter(self.addresses), NEW_ADDRESS))
        is_new = self.needs_address() and self.data.get("address") not in self.addresses
        # What is typed is shown again even if it is not needed yet, as when no slot is chosen.
        self.typed_address = {name: self.data[name] for name in AUTOCOMPLETE if self.data.get(name)}
        self.new_address = AddressForm(
            data if is_new else None,
            initial=self.typed_address,
            instance=Address(household=household),
            use_required_attribute=False,
        )

    def needs_address(self) -> bool:
        return str(self.data.get("slot", "")).startswith(Method.DELIVERY)

    def clean(self) -> None:
        if self.new_address.errors:
            raise forms.ValidationError(_("Please complete the address."))

    def chosen_address(self) -> Address | None:
        if self.new_address.is_bound:
            return self.new_address.instance
        return self.addresses.get(self.cleaned_data["address"])

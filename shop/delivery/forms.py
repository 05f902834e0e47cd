from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from shop.delivery.models import Address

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

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from unfold import widgets
from unfold.fields import UnfoldAdminAutocompleteModelChoiceField

from shop.accounts.models import Household
from shop.cart.services import MAX_LINES
from shop.catalogue.display import priced_per
from shop.catalogue.models import Product
from shop.core.current import format_money
from shop.delivery.forms import NEW_ADDRESS, DestinationForm
from shop.delivery.models import Method
from shop.delivery.slots import Opening
from shop.orders.forms import QuantityField
from shop.phone.ordering import Call

SPARE_ROWS = 5


def describe(product: Product) -> str:
    """With the unit that its quantity is typed in."""
    unit = priced_per(product.sold_by)
    return f"{product}, {format_money(product.price)}{f'/{unit}' if unit else ''}"


class LineForm(forms.Form):
    product = UnfoldAdminAutocompleteModelChoiceField(
        queryset=Product.objects.none(), url_path="phone_products"
    )
    quantity = forms.CharField(
        required=False,
        widget=widgets.UnfoldAdminTextInputWidget(
            {"inputmode": "decimal", "placeholder": "1", "aria-label": _("Quantity")}
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Only the chosen one, so that a row never loads the catalogue.
        chosen = str(self["product"].value() or "")
        field: Any = self.fields["product"]
        if chosen.isdecimal():
            field.queryset = Product.objects.for_pricing().filter(pk=chosen)
        field.label_from_instance, field.required = describe, False
        field.widget.attrs["aria-label"] = _("Product")

    def clean_quantity(self) -> int:
        if (product := self.cleaned_data.get("product")) is None:
            return 0
        field = QuantityField(product.title, product.per, product.sold_by)
        return field.clean(self.cleaned_data["quantity"] or Decimal(1))


Lines = forms.formset_factory(
    LineForm, extra=SPARE_ROWS, max_num=MAX_LINES, absolute_max=MAX_LINES, validate_max=True
)


def lines_of(quantities: Mapping[Product, int]) -> "forms.BaseFormSet[LineForm]":
    """To show, with spare rows after them."""
    return Lines(
        initial=[
            {"product": each.pk, "quantity": QuantityField("", quantity, each.sold_by).initial}
            for each, quantity in quantities.items()
        ]
    )


def quantities_in(lines: "forms.BaseFormSet[LineForm]") -> dict[Product, int]:
    totals: Counter[Product] = Counter()
    for line in lines.cleaned_data:
        if line.get("product"):
            totals[line["product"]] += line["quantity"]
    return +totals


class CallForm(DestinationForm):
    codes = forms.CharField(
        label=_("Codes"),
        help_text=_("Separated by commas."),
        required=False,
        max_length=250,
        widget=widgets.UnfoldAdminTextInputWidget,
    )
    note = forms.CharField(
        label=_("Note"), required=False, max_length=500, widget=widgets.UnfoldAdminTextInputWidget
    )
    age_confirmed = forms.BooleanField(
        label=_("The caller is old enough, and will show ID"),
        required=False,
        widget=widgets.UnfoldBooleanWidget,
    )
    key = forms.UUIDField(widget=forms.HiddenInput)
    # The value of the button that confirms.
    total = forms.IntegerField(required=False)

    def __init__(
        self, data: QueryDict | None, household: Household, slots: list[Opening], **kwargs: Any
    ) -> None:
        super().__init__(data, household, use_required_attribute=False, **kwargs)
        # Whether the slot is still open is for the order to say: it may be a repeat.
        self.fields["slot"] = forms.CharField(
            label=_("Slot"),
            widget=widgets.UnfoldAdminSelectWidget(
                choices=[("", ""), *((each.key, _slot_label(each)) for each in slots)]
            ),
        )
        self.fields["address"] = forms.ChoiceField(
            label=_("Address"),
            choices=[*self.addresses.items(), (NEW_ADDRESS, _("A new address"))],
            widget=widgets.UnfoldAdminSelectWidget,
        )
        for field in self.new_address.fields.values():
            # Without the shopper's hints, the browser does not offer the clerk's own address.
            field.widget = widgets.UnfoldAdminTextInputWidget({"autocomplete": "off"})

    def needs_address(self) -> bool:
        """A new household needs one even to collect, for its name and number."""
        return self.household.pk is None or super().needs_address()

    def clean_address(self) -> str:
        """The new address's fields are always shown, so they may be filled in by mistake."""
        chosen: str = self.cleaned_data["address"]
        if self.typed_address and chosen != NEW_ADDRESS:
            raise forms.ValidationError(
                _("Choose “A new address”, or clear the one that is typed.")
            )
        return chosen

    def call(self, quantities: Mapping[Product, int]) -> Call:
        data = self.cleaned_data
        return Call(
            household=self.household,
            quantities=quantities,
            slot=data["slot"],
            address=self.chosen_address(),
            codes=[code for code in data["codes"].split(",") if code.strip()],
            note=data["note"],
            age_confirmed=data["age_confirmed"],
        )


def _slot_label(slot: Opening) -> str:
    places = _("%d left") % slot.places_left if slot.places_left else _("full")
    when = f"{date_format(slot.day, 'D j M')} {slot.hours}"
    return f"{when}, {Method(slot.method).label}, {format_money(slot.fee)} ({places})"

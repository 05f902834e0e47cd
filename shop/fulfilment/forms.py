from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from shop.catalogue.display import quantity_label
from shop.catalogue.models import Product
from shop.fulfilment.picking import Pick
from shop.fulfilment.substitutes import find_product
from shop.orders.forms import QuantityField
from shop.orders.supplies import Item
from shop.payments.bills import Bill
from shop.payments.models import PaymentMethod
from shop.payments.settling import Claim, Tender

# Far enough from the ends of the calendar to step a day, or to change time zone.
PLAUSIBLE_DAY = [MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 12, 31))]


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    default_validators = [*PLAUSIBLE_DAY]


class DayForm(forms.Form):
    day = DayField()


class PeriodForm(forms.Form):
    first_day = DayField(label=_("From"))
    last_day = DayField(label=_("Until"))


class PickForm(forms.Form):
    """Quantities are typed in pieces, kg or pounds."""

    short = forms.BooleanField(required=False)
    suggested = forms.CharField(required=False, max_length=64)
    code = forms.CharField(label=_("Or its SKU or barcode"), required=False, max_length=64)
    substitute_quantity = forms.CharField(
        label=_("How much of the substitute"),
        help_text=_(
            "In pieces, or the kg or pounds that it is priced by. Empty for what is missing."
        ),
        required=False,
        widget=forms.NumberInput({"min": 0, "step": "any", "inputmode": "decimal"}),
    )

    def __init__(self, data: Any, item: Item) -> None:
        super().__init__(data, initial={"short": item.short}, label_suffix="")
        self.item = item
        self.fields["quantity"] = QuantityField(_("In the box"), item.picked or 0, item.sold_by)
        if boxed := item.substitute:
            typed = QuantityField("", boxed.quantity, boxed.sold_by).initial
            self.initial.update(suggested=boxed.product.sku, substitute_quantity=typed)

    def pick(self) -> Pick:
        """Raises `Refusal` for an unknown substitute, and `ValidationError` for its quantity."""
        data = self.cleaned_data
        if not (code := data["code"] or data["suggested"]):
            return Pick(data["quantity"], data["short"])
        other = find_product(code)
        return Pick(data["quantity"], data["short"], other.pk, self._quantity_of(other))

    def _quantity_of(self, other: Product) -> int:
        if typed := self.cleaned_data["substitute_quantity"]:
            return QuantityField("", 0, other.sold_by).clean(typed)
        missing: int = max(0, self.item.ordered - self.cleaned_data["quantity"])
        return missing if other.weighed == self.item.weighed else 0


class TenderForm(forms.Form):
    method = forms.ChoiceField(choices=PaymentMethod, required=False)
    reference = forms.CharField(
        label=_("Reference, such as the terminal's slip (optional)"), required=False, max_length=100
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")

    def tender(self) -> Tender | None:
        method = self.cleaned_data["method"]
        return Tender(method, self.cleaned_data["reference"]) if method else None


class DoorForm(TenderForm):
    total = forms.IntegerField()
    age_checked = forms.BooleanField(required=False)


class FailureForm(forms.Form):
    reason = forms.CharField(max_length=200, error_messages={"required": _("Say why it failed.")})


class RefundForm(TenderForm):
    fee = forms.BooleanField(required=False)
    reason = forms.CharField(
        label=_("Reason, which the household sees (optional)"), required=False, max_length=200
    )
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, bill: Bill) -> None:
        super().__init__(data)
        self.initial["version"] = bill.order.version
        self.rows = []
        for supply in bill.supplies:
            name = f"supply-{supply.pk}"
            self.fields[name] = QuantityField(supply.name, 0, supply.sold_by)
            left = quantity_label(bill.refundable(supply), supply.sold_by)
            self.rows.append((supply, left, self[name]))

    def claim(self) -> Claim:
        data = self.cleaned_data
        quantities = {supply.pk: data[field.name] for supply, _left, field in self.rows}
        return Claim(quantities, data["fee"], data["reason"])

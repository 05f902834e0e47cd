from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.accounts.models import Household
from shop.catalogue.display import priced_per
from shop.catalogue.models import MAX_GRAMS, MAX_PIECES, PRICED_PER, SoldBy
from shop.delivery.forms import DestinationForm
from shop.delivery.models import Address
from shop.orders.amending import Amendment
from shop.orders.checkout import Checkout
from shop.orders.models import Order


class CheckoutForm(DestinationForm):
    slot = forms.CharField(error_messages={"required": _("Please choose a slot.")})
    note = forms.CharField(
        label=_("Anything we should know? (optional)"),
        required=False,
        max_length=500,
        widget=forms.Textarea(attrs={"rows": 2}),
    )
    age_confirmed = forms.BooleanField(required=False)
    allow_substitutes = forms.BooleanField(required=False)
    cart_token = forms.CharField()
    total = forms.IntegerField()

    def __init__(self, data: Any, household: Household) -> None:
        initial = {"allow_substitutes": household.allow_substitutes}
        super().__init__(data, household, initial=initial, label_suffix="")

    def checkout(self) -> Checkout:
        return replace(Checkout(**self.cleaned_data), address=self.chosen_address())


class QuantityField(forms.DecimalField):
    """Typed in pieces, kg or pounds; cleaned to pieces or grams."""

    def __init__(self, name: StrOrPromise, quantity: int, sold_by: str) -> None:
        self.per, self.unit = PRICED_PER[sold_by], priced_per(sold_by)
        by_piece = sold_by == SoldBy.PIECE
        super().__init__(
            label=name,
            initial=f"{round(Decimal(quantity) / self.per, 3).normalize():f}",
            min_value=0,
            max_value=MAX_PIECES if by_piece else MAX_GRAMS // self.per,
            decimal_places=0 if by_piece else 3,
        )

    def clean(self, value: Any) -> int:
        return round(Decimal(super().clean(value)) * self.per)


class AmendmentForm(forms.Form):
    slot = forms.CharField(required=False)
    address = forms.ModelChoiceField(
        Address.objects.none(), label=_("Deliver to"), required=False, empty_label=_("No change")
    )
    with_cart = forms.BooleanField(required=False)
    age_confirmed = forms.BooleanField(required=False)
    version = forms.IntegerField(widget=forms.HiddenInput)
    total = forms.IntegerField(required=False)

    def __init__(self, data: Any, order: Order, *, with_cart: bool) -> None:
        initial = {"version": order.version, "with_cart": with_cart}
        super().__init__(data, initial=initial, label_suffix="")
        self.fields["address"].queryset = Address.objects.filter(household=order.household_id)  # type: ignore[attr-defined]
        quantities = order.quantities()
        self.product_fields = {f"product-{pk}": pk for pk in quantities}
        for line in order.lines.all():
            field = QuantityField(line.name, quantities[line.product_id], line.sold_by)
            self.fields[f"product-{line.product_id}"] = field

    def seen_version(self) -> int | None:
        """Known even if the rest is invalid, as it is when the order's products have changed."""
        self.is_valid()
        return self.cleaned_data.get("version") if self.is_bound else None

    def quantity_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.product_fields]

    def amendment(self) -> Amendment:
        data = self.cleaned_data
        return Amendment(
            quantities={pk: data[name] for name, pk in self.product_fields.items()},
            with_cart=data["with_cart"],
            slot=data["slot"],
            address=data["address"],
            age_confirmed=data["age_confirmed"],
        )

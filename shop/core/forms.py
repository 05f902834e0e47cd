from decimal import Decimal
from typing import Any

from django import forms

from shop.core.current import current_shop
from shop.core.money import Currency


class MoneyFormField(forms.DecimalField):
    """Shows and reads major units of the shop's currency; cleans to minor units."""

    # Set by the form that changes the shop's currency.
    typed_in: Currency | None = None

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"min": 0, "step": "any", "inputmode": "decimal"}

    def prepare_value(self, value: Any) -> Any:
        return current_shop().money.major(value) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int | None:
        major: Decimal | None = super().clean(value)
        try:
            return None if major is None else (self.typed_in or current_shop().money).minor(major)
        except ValueError as error:
            raise forms.ValidationError(f"{error}.", code="invalid") from error

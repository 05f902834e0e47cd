from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from recommender.desk.picker import Choices, chosen
from shop.catalogue.models import Brand, Category, Product
from shop.core.current import current_shop
from shop.pricing.terms import PRODUCT_KINDS, Kind, Offer
from shop.promotions import wording
from shop.promotions.drafts import Draft, Scope, product_ids
from shop.promotions.history import plain
from shop.promotions.kinds import ALL_TERMS, TERMS
from shop.promotions.models import EDITABLE_FIELDS, Promotion

# Pausing has its own button.
TYPED_FIELDS = [name for name in EDITABLE_FIELDS if name != "paused"]
# Any more are listed as SKUs, which a form of any length can hold.
MAX_CHIPS = 100


@dataclass(frozen=True)
class Preset:
    kind: Kind
    title: StrOrPromise
    # What the form starts with. Amounts are in major units.
    values: dict[str, int]

    @property
    def terms(self) -> tuple[str, ...]:
        return TERMS[self.kind]

    @property
    def needs_scope(self) -> bool:
        return self.kind in PRODUCT_KINDS

    @property
    def query(self) -> str:
        return urlencode(self.values)

    @property
    def example(self) -> str:
        terms: dict[str, Any] = {name: self.values[name] for name in self.terms}
        terms["amount"] = terms.get("amount", 0) * 10 ** current_shop().money.digits
        terms["percent"] = Decimal(terms.get("percent", 0))
        return wording.headline(Offer(0, self.kind, **terms))


PRESETS = [
    Preset(Kind.PERCENT_OFF, _("Off products"), {"percent": 20}),
    Preset(Kind.AMOUNT_OFF, _("Amount off each"), {"amount": 1}),
    Preset(Kind.FIXED_PRICE, _("Fixed price"), {"amount": 2}),
    Preset(Kind.N_FOR_M, _("Cheapest goes free"), {"buy": 3, "pay": 2}),
    Preset(Kind.N_FOR_PRICE, _("Several for one price"), {"buy": 2, "amount": 5}),
    Preset(Kind.BASKET_PERCENT_OFF, _("Off the basket"), {"percent": 10}),
    Preset(Kind.BASKET_AMOUNT_OFF, _("Off a big basket"), {"amount": 5, "min_spend": 50}),
    Preset(Kind.FREE_DELIVERY, _("Waives the slot's fee"), {"min_spend": 50}),
]


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class SkusField(forms.Field):
    """Cleans to product ids. The picker sends a value a SKU, and the text box a line a SKU."""

    def to_python(self, value: Any) -> frozenset[int]:
        text = "\n".join(value) if isinstance(value, list) else value or ""
        lines = forms.CharField(required=False).clean(text).splitlines()
        return product_ids(filter(None, map(str.strip, lines)))


class PromotionForm(forms.Form):
    """It only reads what was typed. The rules are `Draft.check`'s, which the API shares."""

    products = SkusField(label=_("Products"), required=False, widget=forms.MultipleHiddenInput)
    skus = SkusField(
        label=_("SKUs, one a line"), required=False, widget=forms.Textarea({"rows": 4})
    )
    categories = forms.ModelMultipleChoiceField(Category.objects.all(), required=False)
    brands = forms.ModelMultipleChoiceField(Brand.objects.all(), required=False)
    version = forms.IntegerField(required=False, max_value=2**31 - 1, widget=forms.HiddenInput)

    def __init__(self, data: Any, promotion: Promotion, *, read_only: bool = False) -> None:
        # As they would be typed, since a disabled field is cleaned from its initial value.
        initial = {name: plain(name, getattr(promotion, name)) for name in TYPED_FIELDS}
        initial["version"] = promotion.version
        if promotion.pk is None:
            initial |= {name: str(value) for name, value in PRESETS[0].values.items()}
        super().__init__(data, initial=initial, label_suffix="")
        self.promotion, self.read_only = promotion, read_only
        days: dict[str, Any] = {"first_day": DayInput, "last_day": DayInput}
        self.fields |= forms.fields_for_model(Promotion, TYPED_FIELDS, widgets=days)
        self.fields["name"].required = False
        self.fields["name"].help_text = _("Shoppers see it. Leave it empty for the suggestion.")
        self.fields["percent"].label = _("Percent off")
        self.fields["amount"].label = _("Amount (%s)") % current_shop().currency
        settled = promotion.settled_fields
        for name, field in self.fields.items():
            # One that was settled while the form was open is refused, not silently dropped.
            field.disabled = read_only or (name in settled and name not in self.data)
        if self.is_bound:
            self._ignore_hidden_terms()
        if read_only or not self.is_bound:
            self._start_with(Scope.of(promotion))

    def _ignore_hidden_terms(self) -> None:
        for term in set(ALL_TERMS) - set(TERMS.get(self["kind"].value(), ())):
            self.fields[term].disabled = True
            self.initial[term] = None

    def _start_with(self, scope: Scope) -> None:
        skus = list(Product.objects.filter(pk__in=scope.products).values_list("sku", flat=True))
        if len(skus) > MAX_CHIPS:
            self.initial["skus"] = "\n".join(sorted(skus))
            skus, scope = [], scope._replace(products=frozenset())
        self.initial.update(products=skus, categories=[*scope.categories], brands=[*scope.brands])
        self._ticked = scope

    def clean(self) -> None:
        values = self.cleaned_data
        self._ticked = Scope(
            values.get("products", frozenset()),
            *(frozenset(each.pk for each in values.get(name, ())) for name in Scope._fields[1:]),
        )
        if self.errors:
            return
        promotion = copy(self.promotion)
        for name in TYPED_FIELDS:
            setattr(promotion, name, values[name])
        scope = self._ticked._replace(products=values["products"] | values["skus"])
        self.draft = Draft(promotion, scope)
        try:
            self.draft.check()
        except ValidationError as error:
            self.add_error(None, error)

    @property
    def chosen(self) -> Choices:
        return chosen(self._ticked)

    @property
    def problems(self) -> Iterator[tuple[StrOrPromise, str]]:
        for name, errors in self.errors.items():
            yield self[name].label if name in self.fields else "", " ".join(map(str, errors))


class PreviewDayForm(forms.Form):
    day = forms.DateField(label=_("See the shop on"), widget=DayInput)

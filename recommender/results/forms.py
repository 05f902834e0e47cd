from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from recommender.results.models import MAX_SHARE, MIN_SHARE
from recommender.results.reports import ORDERINGS, USUAL_ORDERING, chosen_period
from shop.core.errors import Refusal
from shop.fulfilment.forms import DayField
from shop.promotions.models import Promotion


class PeriodForm(forms.Form):
    first_day = DayField(label=_("From"), required=False)
    last_day = DayField(label=_("Until"), required=False)
    ordering = forms.ChoiceField(choices=[(each, each) for each in ORDERINGS], required=False)

    def __init__(self, data: Any, promotion: Promotion | None = None) -> None:
        super().__init__(data)
        self.promotion = promotion

    def clean_ordering(self) -> str:
        return self.cleaned_data["ordering"] or USUAL_ORDERING

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            try:
                data["period"] = chosen_period(data["first_day"], data["last_day"], self.promotion)
            except Refusal as refusal:
                raise forms.ValidationError(refusal.message) from refusal
        return data


class TrialForm(forms.Form):
    share = forms.IntegerField(
        label=_("Households that get the plain ranking (%)"),
        min_value=MIN_SHARE,
        max_value=MAX_SHARE,
        initial=MAX_SHARE,
        help_text=_("Half gives the quickest answer."),
    )

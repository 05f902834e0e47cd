"""Model fields, with the form fields that let an admin type them naturally."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django_stubs_ext import StrOrPromise


class MoneyField(models.PositiveBigIntegerField):
    """Minor units in the database, major units in forms."""

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        from shop.core.forms import MoneyFormField  # it reads the shop, which has such fields

        return models.Field.formfield(self, form_class=MoneyFormField, **kwargs)


class ChoicesField(ArrayField):
    """Any number of the base field's choices, as check boxes."""

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        kwargs |= {"choices": self.base_field.choices, "coerce": self.base_field.to_python}
        kwargs.setdefault("widget", forms.CheckboxSelectMultiple)
        return models.Field.formfield(self, form_class=forms.TypedMultipleChoiceField, **kwargs)


def percent_field(verbose_name: StrOrPromise | None = None, **options: Any) -> Any:
    bounds = [MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))]
    return models.DecimalField(
        verbose_name, max_digits=6, decimal_places=3, validators=bounds, **options
    )

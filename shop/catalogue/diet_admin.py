"""Lets the grocer see what the shop makes of its products, so as to correct it."""

from typing import Any

import numpy as np
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from shop.catalogue.diets import Diet, Ingredient, Sensitive
from shop.catalogue.models import Product
from shop.catalogue.nature import Nature
from shop.catalogue.screen import Natures, Screen
from shop.catalogue.snapshot import current_catalogue


class NatureFilter(admin.SimpleListFilter):
    def matches(self, nature: Nature) -> bool:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> QuerySet[Product]:
        if self.value() not in dict(self.lookup_choices):
            return queryset
        catalogue = current_catalogue()
        natures = catalogue.index(Natures)
        matching = np.array([self.matches(nature) for nature in natures.distinct], np.bool_)
        return queryset.filter(pk__in=catalogue.ids[matching[natures.places]].tolist())


class SensitiveFilter(NatureFilter):
    title, parameter_name = _("sensitive kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Sensitive.choices

    def matches(self, nature: Nature) -> bool:
        return nature.sensitive == self.value()


class DietFilter(NatureFilter):
    title, parameter_name = _("diet that it is kept from"), "kept_from"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Diet.choices

    def matches(self, nature: Nature) -> bool:
        return nature.may_break(Diet(str(self.value())))


def describe(product: Product) -> str:
    nature = Screen(current_catalogue()).nature(product)
    if nature is None:
        return str(_("Save the product to see this."))
    parts = (
        (_("Holds: %s."), [each for each in Ingredient if each in nature.holds]),
        (_("May hold: %s."), [each for each in Ingredient if each in nature.may_hold]),
        (_("Kept from these diets: %s."), [each for each in Diet if nature.may_break(each)]),
        (_("Sensitive: %s."), [each for each in Sensitive if each == nature.sensitive]),
    )
    said = [text % ", ".join(str(each.label) for each in found) for text, found in parts if found]
    return " ".join(said) or str(_("Kept from no diet, and not sensitive."))

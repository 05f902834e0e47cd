from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.core.fields import ChoicesField


class Allergen(models.TextChoices):
    """The fourteen that EU and UK labels must declare; they include the nine of the US."""

    CELERY = "celery", _("celery")
    CRUSTACEANS = "crustaceans", _("crustaceans")
    EGGS = "eggs", _("eggs")
    FISH = "fish", _("fish")
    GLUTEN = "gluten", _("gluten")
    LUPIN = "lupin", _("lupin")
    MILK = "milk", _("milk")
    MOLLUSCS = "molluscs", _("molluscs")
    MUSTARD = "mustard", _("mustard")
    PEANUTS = "peanuts", _("peanuts")
    SESAME = "sesame", _("sesame")
    SOY = "soy", _("soy")
    SULPHITES = "sulphites", _("sulphites")
    TREE_NUTS = "tree_nuts", _("tree nuts")


def allergens_field(verbose_name: StrOrPromise) -> ChoicesField:
    return ChoicesField(
        models.CharField(max_length=12, choices=Allergen),
        verbose_name=verbose_name,
        default=list,
        blank=True,
    )


class Presence(models.TextChoices):
    CONTAINS = "contains"
    MAY_CONTAIN = "may_contain"
    ABSENT = "absent"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Declaration:
    contains: Collection[str]
    may_contain: Collection[str]
    # Only a complete declaration says anything about the allergens that it leaves out.
    complete: bool

    def presence(self, allergen: str) -> Presence:
        if allergen in self.contains:
            return Presence.CONTAINS
        if allergen in self.may_contain:
            return Presence.MAY_CONTAIN
        return Presence.ABSENT if self.complete else Presence.UNKNOWN

    def among(self, avoided: Collection[str]) -> defaultdict[Presence, list[str]]:
        found = defaultdict(list)
        for allergen in avoided:
            found[self.presence(allergen)].append(allergen)
        return found


def names(allergens: Collection[str]) -> str:
    return ", ".join(str(Allergen(allergen).label) for allergen in allergens)

"""What a household can choose, and what a grocer can state of a product or a category."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from shop.core.fields import ChoicesField

# The grocer's word that nothing applies. Without any word, the shop guesses.
NONE = "none"


class Diet(models.TextChoices):
    VEGETARIAN = "vegetarian", _("vegetarian")
    VEGAN = "vegan", _("vegan")
    PESCATARIAN = "pescatarian", _("pescatarian")
    HALAL = "halal", _("halal")
    KOSHER = "kosher", _("kosher")
    PORK_FREE = "pork_free", _("pork-free")
    DAIRY_FREE = "dairy_free", _("dairy-free")
    GLUTEN_FREE = "gluten_free", _("gluten-free")


class Ingredient(models.TextChoices):
    MEAT = "meat", _("meat or gelatine")
    PORK = "pork", _("pork")
    FISH = "fish", _("fish")
    SHELLFISH = "shellfish", _("shellfish")
    DAIRY = "dairy", _("dairy")
    EGGS = "eggs", _("eggs")
    HONEY = "honey", _("honey")
    GLUTEN = "gluten", _("gluten")
    ALCOHOL = "alcohol", _("alcohol")


class Sensitive(models.TextChoices):
    """A product is of the first kind that fits it."""

    PREGNANCY = "pregnancy", _("pregnancy and family planning")
    TOBACCO = "tobacco", _("tobacco and vapes")
    MEDICINES = "medicines", _("medicines")
    ALCOHOL = "alcohol", _("alcohol")
    AGE_RESTRICTED = "age_restricted", _("other age-restricted goods")


FLESH = frozenset({Ingredient.MEAT, Ingredient.PORK, Ingredient.FISH, Ingredient.SHELLFISH})
RULED_OUT: dict[Diet, frozenset[str]] = {
    Diet.VEGETARIAN: FLESH,
    Diet.VEGAN: FLESH | {Ingredient.DAIRY, Ingredient.EGGS, Ingredient.HONEY},
    Diet.PESCATARIAN: frozenset({Ingredient.MEAT, Ingredient.PORK}),
    Diet.HALAL: frozenset({Ingredient.PORK, Ingredient.ALCOHOL}),
    Diet.KOSHER: frozenset({Ingredient.PORK, Ingredient.SHELLFISH}),
    Diet.PORK_FREE: frozenset({Ingredient.PORK}),
    Diet.DAIRY_FREE: frozenset({Ingredient.DAIRY}),
    Diet.GLUTEN_FREE: frozenset({Ingredient.GLUTEN}),
}
# Any other meat is in doubt for these, unless it is sold as suiting them.
CERTIFIED = (Diet.HALAL, Diet.KOSHER)


def choices_field(choices: type[models.TextChoices], verbose_name: StrOrPromise) -> ChoicesField:
    return ChoicesField(
        models.CharField(max_length=16, choices=choices),
        verbose_name=verbose_name,
        default=list,
        db_default=[],
        blank=True,
    )


def validate_holds(ticked: Collection[str]) -> None:
    if NONE in ticked and len(ticked) > 1:
        raise ValidationError(_("Tick either some of these, or “none of these”."))


class DietFacts(models.Model):
    """A product's, or a category's, which everything inside it inherits."""

    holds = ChoicesField(
        models.CharField(max_length=16, choices=[*Ingredient.choices, (NONE, _("none of these"))]),
        verbose_name=_("holds"),
        help_text=_("For households with a diet. Leave it empty, and the shop guesses from names."),
        validators=[validate_holds],
        default=list,
        db_default=[],
        blank=True,
    )
    sensitive = models.CharField(
        _("sensitive"),
        help_text=_("Suggested only to households that opt in."),
        max_length=16,
        choices=[("", _("automatic")), *Sensitive.choices, (NONE, _("not sensitive"))],
        default="",
        db_default="",
        blank=True,
    )

    class Meta:
        abstract = True

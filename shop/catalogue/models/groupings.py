from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Coalesce, Lower
from django.utils.translation import gettext_lazy as _

from shop.catalogue.diets import DietFacts

MAX_CATEGORY_DEPTH = 8
PATH_SEPARATOR = ">"
# For `select_related`: all that a category's name is written with.
ANCESTORS = "__".join(["parent"] * (MAX_CATEGORY_DEPTH - 1))


class Category(DietFacts):
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="children"
    )
    name = models.CharField(max_length=100)
    emoji = models.CharField(
        max_length=16, blank=True, help_text=_("Stands in for products that have no photo.")
    )

    class Meta:
        verbose_name_plural = _("categories")
        constraints = [
            models.UniqueConstraint(
                Coalesce("parent", 0, output_field=models.BigIntegerField()),
                Lower("name"),
                name="category_name_unique_among_siblings",
                violation_error_message=_("There is already a category of this name here."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.parent} {PATH_SEPARATOR} {self.name}" if self.parent else self.name

    def clean(self) -> None:
        if PATH_SEPARATOR in self.name:
            raise ValidationError({"name": _("Choose a parent instead of writing a path.")})
        levels = self.levels() if self.pk else [[self.pk]]
        if self.parent and any(self.parent.pk in level for level in levels):
            raise ValidationError({"parent": _("A category cannot be inside itself.")})
        depth, above = len(levels), self.parent
        while above:
            depth, above = depth + 1, above.parent
        if depth > MAX_CATEGORY_DEPTH:
            message = _("Categories nest %d deep at most.") % MAX_CATEGORY_DEPTH
            raise ValidationError({"parent": message})

    def levels(self) -> list[list[int]]:
        """The ids of this category, of its children, of theirs, and so on."""
        levels = [[self.pk]]
        while below := list(
            Category.objects.filter(parent__in=levels[-1]).values_list("pk", flat=True)
        ):
            levels.append(below)
        return levels


class Brand(models.Model):
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="brand_name_unique",
                violation_error_message=_("There is already a brand of this name."),
            )
        ]

    def __str__(self) -> str:
        return self.name

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from recommender.retrieval.queries import LONGEST_PHRASE
from recommender.retrieval.text import words
from recommender.retrieval.wording import Relation, Rule, synonym_rules
from shop.accounts.models import Household
from shop.catalogue.models import Product

# The subject of the revision that rises when a synonym changes.
SYNONYMS = "synonyms"


class SavedList(models.Model):
    """Kept as written, and matched afresh each time that it is opened."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="lists", db_index=False)
    name = models.CharField(max_length=60)
    text = models.TextField()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["household", "name"], name="one_list_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("saved_list", args=[self.pk])


class Correction(models.Model):
    """The product that a household means by some words."""

    household = models.ForeignKey(
        Household, models.CASCADE, related_name="corrections", db_index=False
    )
    # `Entry.key`, and the words as they were last written.
    key = models.TextField()
    words = models.TextField()
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    chosen_at = models.DateTimeField()

    class Meta:
        ordering = ["-chosen_at", "-pk"]
        constraints = [
            models.UniqueConstraint(fields=["household", "key"], name="one_correction_a_key")
        ]

    def __str__(self) -> str:
        return self.words


def validate_phrases(text: str) -> None:
    if not all(0 < len(words(phrase)) <= LONGEST_PHRASE for phrase in text.split(",")):
        message = _("Write phrases of one to %d words, with commas between them.")
        raise ValidationError(message % LONGEST_PHRASE)


class Synonym(models.Model):
    typed = models.CharField(
        _("when shoppers type"),
        max_length=200,
        validators=[validate_phrases],
        help_text=_("Separated by commas: bap, barm cake."),
    )
    finds = models.CharField(
        _("also find"),
        max_length=200,
        validators=[validate_phrases],
        help_text=_("Words from your products' names or categories: bread roll."),
    )
    both_ways = models.BooleanField(default=False, help_text=_("Each also finds all the others."))

    class Meta:
        ordering = ["typed"]

    def __str__(self) -> str:
        return self.typed

    def rules(self) -> Iterator[Rule]:
        typed, finds = self.typed.split(","), self.finds.split(",")
        if self.both_ways:
            typed = finds = typed + finds
        return synonym_rules(typed, finds, Relation.SYNONYM)


class FailedSearch(models.Model):
    """Holds nothing of who searched, and not even the time of day."""

    words = models.CharField(max_length=80, unique=True)
    times = models.PositiveIntegerField(default=1)
    last_day = models.DateField()

    class Meta:
        verbose_name = _("search that found nothing")
        verbose_name_plural = _("searches that found nothing")
        ordering = ["-times", "-last_day", "words"]

    def __str__(self) -> str:
        return self.words

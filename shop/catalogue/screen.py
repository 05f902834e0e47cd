"""The one rule for what the shop may suggest to a shopper or add for them, and what it warns of."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from django.dispatch import receiver
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from shop.catalogue.allergens import Presence, names
from shop.catalogue.diets import Diet, Sensitive
from shop.catalogue.listing import Listing
from shop.catalogue.models import Product
from shop.catalogue.nature import Nature, nature_of
from shop.catalogue.snapshot import Catalogue, catalogue_cache, current_catalogue
from shop.core.signals import process_started


class Concern(StrEnum):
    CONTAINS = "contains"
    MAY_CONTAIN = "may_contain"
    SEEMS_TO_CONTAIN = "seems_to_contain"
    BREAKS_DIET = "breaks_diet"
    MAY_BREAK_DIET = "may_break_diet"
    ALLERGENS_UNKNOWN = "allergens_unknown"


class Note(NamedTuple):
    code: Concern
    text: str


class Warnings(tuple[Note, ...]):
    """Gravest first. A template shows them as one text."""

    __slots__ = ()

    def __str__(self) -> str:
        return " ".join(note.text for note in self)

    @property
    def tone(self) -> str:
        """A shop without allergen data says "unknown" of everything, so that is said quietly."""
        return "quiet" if all(note.code is Concern.ALLERGENS_UNKNOWN for note in self) else ""


@dataclass(frozen=True, eq=False)
class Natures:
    """A catalogue's index. Products share a few hundred natures, so each is judged only once."""

    distinct: tuple[Nature, ...] = ()
    # For each row, its nature's position in `distinct`.
    places: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))

    def overlay(self, listings: Mapping[int, Listing], /) -> "Natures":
        known = {nature: place for place, nature in enumerate(self.distinct)}
        places = np.resize(self.places, max(len(self.places), max(listings, default=-1) + 1))
        places[list(listings)] = [
            known.setdefault(nature_of(listing), len(known)) for listing in listings.values()
        ]
        return Natures(tuple(known), places)


@dataclass(frozen=True)
class Choices:
    """A household's. A guest has made none, and so has opted in to nothing."""

    allergens: tuple[str, ...] = ()
    diets: tuple[str, ...] = ()
    opted_in: tuple[str, ...] = ()

    def admit(self, nature: Nature) -> bool:
        return (
            nature.sensitive in ("", *self.opted_in)
            and nature.allergens.isdisjoint(self.allergens)
            and not any(nature.may_break(Diet(diet)) for diet in self.diets)
        )


@dataclass(frozen=True)
class Screen:
    catalogue: Catalogue
    choices: Choices = Choices()
    # Ids of the products that the household asked not to have suggested.
    unwanted: Collection[int] = ()

    @cached_property
    def permitted(self) -> NDArray[np.bool_]:
        """The rows that nothing rules out, for choosing among products before any is read."""
        natures, rows = self.catalogue.index(Natures), self.catalogue.rows
        permitted = _admitted(natures, self.choices)[natures.places]
        permitted[[rows[pk] for pk in self.unwanted if pk in rows]] = False
        return permitted

    @cached_property
    def welcome(self) -> NDArray[np.bool_]:
        """Those, less what seems to contain an allergen: peanut butter needs no declaration."""
        natures = self.catalogue.index(Natures)
        return self.permitted & _unsuspected(natures, self.choices.allergens)[natures.places]

    @property
    def withheld(self) -> NDArray[np.bool_]:
        """The rows of the sensitive kinds that the household has not opted in to."""
        natures = self.catalogue.index(Natures)
        return ~_admitted(natures, Choices(opted_in=self.choices.opted_in))[natures.places]

    def welcomes(self, product: Product) -> bool:
        """Whether it may be shown as a suggestion. Unknown allergens are marked, not hidden."""
        return self._is_among(self.welcome, product)

    def may_add(self, product: Product, *, familiar: bool) -> bool:
        """Whether a list, a week, a standing order or a substitute may add it unasked."""
        known = familiar or product.allergens_complete or not self.choices.allergens
        return known and self._is_among(self.permitted, product)

    def asking_for(self, product: Product) -> Self:
        """For one request: whoever names or has ordered a wine may be offered another."""
        nature, choices = self.nature(product), self.choices
        if nature is None or nature.sensitive in ("", *choices.opted_in):
            return self
        opted_in = (*choices.opted_in, nature.sensitive)
        return replace(self, choices=replace(choices, opted_in=opted_in))

    def warnings(self, product: Product) -> Warnings:
        concerned = self.choices.allergens or self.choices.diets
        return Warnings(self._notes(product) if concerned else ())

    def objection(self, product: Product) -> str:
        """In words, why `may_add` has said no."""
        if product.pk in self.unwanted:
            return _("You asked us not to suggest this.")
        nature = self.nature(product)
        if nature and nature.sensitive not in ("", *self.choices.opted_in):
            return _("We add %s only when you ask.") % Sensitive(nature.sensitive).label
        return str(self.warnings(product)) or _("Please check this one.")

    def nature(self, product: Product) -> Nature | None:
        """None for a product that is newer than the catalogue."""
        natures, row = self.catalogue.index(Natures), self.catalogue.rows.get(product.pk)
        return None if row is None else natures.distinct[natures.places[row]]

    def _is_among(self, rows: NDArray[np.bool_], product: Product) -> bool:
        row = self.catalogue.rows.get(product.pk)
        # The product itself may be a moment newer than the catalogue.
        risky = {*product.contains, *product.may_contain}.intersection(self.choices.allergens)
        return row is not None and bool(rows[row]) and not risky

    def _notes(self, product: Product) -> Iterator[Note]:
        declared = product.declaration.among(self.choices.allergens)
        if found := declared[Presence.CONTAINS]:
            yield Note(Concern.CONTAINS, _("Contains %s.") % names(found))
        if found := declared[Presence.MAY_CONTAIN]:
            yield Note(Concern.MAY_CONTAIN, _("May contain %s.") % names(found))
        if nature := self.nature(product):
            if found := [each for each in declared[Presence.UNKNOWN] if each in nature.suspected]:
                yield Note(Concern.SEEMS_TO_CONTAIN, _("Check for %s.") % names(found))
            for diet in map(Diet, self.choices.diets):
                if nature.breaks(diet):
                    yield Note(Concern.BREAKS_DIET, _("Not %s.") % diet.label)
                elif nature.may_break(diet):
                    yield Note(Concern.MAY_BREAK_DIET, _("May not be %s.") % diet.label)
        if declared[Presence.UNKNOWN]:
            yield Note(Concern.ALLERGENS_UNKNOWN, _("Allergens unknown."))


@catalogue_cache(maxsize=256)
def _admitted(natures: Natures, choices: Choices) -> NDArray[np.bool_]:
    return np.array([choices.admit(nature) for nature in natures.distinct], np.bool_)


@catalogue_cache(maxsize=256)
def _unsuspected(natures: Natures, allergens: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.array([each.suspected.isdisjoint(allergens) for each in natures.distinct], np.bool_)


@receiver(process_started)
def read_natures(**kwargs: Any) -> None:
    current_catalogue().index(Natures)

"""The forecast, as products that can be suggested now."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from django.utils.functional import cached_property

from recommender.advisor import Advisor
from recommender.arrays import Floats, Ints
from recommender.household import HouseholdFit
from recommender.household.tables import largest, look_up
from recommender.week import reasons
from recommender.week.learned import on_the_way
from shop.cart.visit import Visit
from shop.storefront.tiles import Tile

MAX_LENGTH = 40
MAX_LOW = 8
MAX_FORGOTTEN = 4
POPULAR = 12
# Some of the most popular may be sold out.
SPARE = 8
# Chances of being needed this week. Last summer's charcoal is used up, and nobody misses it.
WORTH_SHOWING = 0.1
LIKELY = 0.5


@dataclass(frozen=True)
class Need:
    tile: Tile
    probability: float


def best_length(probabilities: Floats, basket_size: float) -> int:
    """How many of these, likeliest first, give the best F1 by expected hits and basket size."""
    hits = np.cumsum(probabilities[:MAX_LENGTH])
    f1 = 2 * hits / (np.arange(1, len(hits) + 1) + basket_size)
    return int(f1.argmax()) + 1 if len(f1) else 0


@dataclass(frozen=True)
class Week:
    """An *entry* is a position in the fit's arrays."""

    advisor: Advisor
    fit: HouseholdFit

    @cached_property
    def needs(self) -> list[Need]:
        """What the household will probably order next, likeliest first."""
        return [self._need(entry) for entry in self._likeliest if entry in self._tiles]

    @cached_property
    def running_low(self) -> list[Need]:
        """By the filter's stock alone: the household's usual product of each such type."""
        found: dict[int, Need] = {}
        for entry in filter(self._tiles.__contains__, self._low):
            tile = replace(self._tiles[entry], reason=reasons.low(self.fit, entry, self._today))
            need = Need(tile, float(self._running_out[entry]))
            found.setdefault(self.fit.product_type_ids[entry], need)
        return list(found.values())

    @property
    def also_low(self) -> list[Need]:
        """Running low, and of a type that the week does not list already."""
        listed = self._types(need.tile.product.pk for need in self.needs)
        return self._of_other_types(self.running_low, listed)[:MAX_LOW]

    @property
    def forgotten(self) -> list[Need]:
        """Likely, and with nothing of its type in the cart."""
        in_cart = self._types(self.advisor.visit.contents.by_id)
        own = [need for need in self.needs if self.fit.has_bought(need.tile.product.pk)]
        low = [need for need in self.running_low if need.probability >= LIKELY]
        return self._of_other_types(own + low, in_cart)[:MAX_FORGOTTEN]

    @property
    def arrival(self) -> date | None:
        """The day by which its open orders will have come. The week is what comes after them."""
        day = self.fit.pantry.arrival
        return date.fromordinal(day) if day > self._today else None

    @property
    def _today(self) -> int:
        return self.advisor.visit.today.toordinal()

    @cached_property
    def _probabilities(self) -> Floats:
        return self.advisor.occasion.probabilities(self.fit)

    @cached_property
    def _wanted(self) -> Ints:
        """A correction counts here at once, before the worker has read it."""
        advisor = self.advisor
        wanted = advisor.visit.screen.permitted & ~advisor.stocked
        return np.flatnonzero(look_up(advisor.catalogue.ids, wanted, self.fit.product_ids, 0))

    @cached_property
    def _likeliest(self) -> list[int]:
        """The length is chosen first, so that turning one thing down brings no others in."""
        order = largest(self._probabilities, MAX_LENGTH)
        basket_size = float(self._probabilities.sum() + self.fit.novelty)
        order = order[: best_length(self._probabilities[order], basket_size)]
        return [int(entry) for entry in order[np.isin(order, self._wanted)]]

    @cached_property
    def _running_out(self) -> Floats:
        """The chance that each entry's type is needed; 0 if its stock should last the week."""
        pantry = self.fit.pantry
        short = pantry.stock_on(self._today) + on_the_way(pantry, self._today) < pantry.weekly_use
        return look_up(pantry.type_ids, pantry.running_out * short, self.fit.product_type_ids, 0)

    @cached_property
    def _low(self) -> list[int]:
        """Most needed type first. Something bought once has no rate of use to speak of."""
        entries = self._wanted[self.fit.times_bought[self._wanted] > 1]
        entries = entries[self._running_out[entries] >= WORTH_SHOWING]
        return [int(entry) for entry in entries[largest(self._running_out[entries], MAX_LENGTH)]]

    @cached_property
    def _tiles(self) -> dict[int, Tile]:
        """By entry, in one query."""
        visit, fit = self.advisor.visit, self.fit
        entries = {int(fit.product_ids[entry]): entry for entry in self._likeliest + self._low}
        tiles = {}
        for pk, tile in self.advisor.tiles_to_add(entries).items():
            product = tile.product
            if product.available and visit.screen.may_add(product, familiar=product.familiar):
                packs = int(fit.quantities[entries[pk]])
                tile.suggested = min(packs * product.step, product.available)
                tiles[entries[pk]] = tile
        return tiles

    def _need(self, entry: int) -> Need:
        tile = replace(self._tiles[entry], reason=reasons.habit(self.fit, entry, self._today))
        return Need(tile, float(self._probabilities[entry]))

    def _types(self, product_ids: Iterable[int]) -> set[int]:
        return set(self.advisor.catalogue.type_ids[self.advisor.rows(product_ids)].tolist()) - {0}

    def _of_other_types(self, needs: list[Need], seen: set[int]) -> list[Need]:
        kept = []
        in_cart = self.advisor.visit.contents.by_id
        for need in needs:
            own = self._types([need.tile.product.pk])
            if not own & seen and (own or need.tile.product.pk not in in_cart):
                kept.append(need)
                seen = seen | own
        return kept


def week_of(visit: Visit) -> Week | None:
    """None until the household has a fit. Use it through `visit.part`."""
    advisor = visit.part(Advisor)
    return Week(advisor, advisor.fit) if advisor.fit else None


def your_week(advisor: Advisor) -> list[Need]:
    week = advisor.visit.part(week_of)
    return week.needs if week else []


def popular(advisor: Advisor) -> list[Tile]:
    """For a shopper with no week yet: the best seller of each of the best-selling types."""
    rows = np.flatnonzero(advisor.catalogue.on_sale & advisor.welcome)
    rows = rows[largest(advisor.demand[rows], 10 * POPULAR)]
    _, firsts = np.unique(advisor.catalogue.type_ids[rows], return_index=True)
    varied = rows[np.sort(firsts)] if len(firsts) >= POPULAR else rows
    tiles = advisor.tiles(varied[: POPULAR + SPARE])
    return [tile for tile in tiles if advisor.visit.may_suggest(tile.product)][:POPULAR]

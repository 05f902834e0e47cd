"""Price cuts and multibuys. A unit takes part in one of them at most."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from shop.pricing.arithmetic import split
from shop.pricing.terms import MULTIBUYS, PRICE_CUTS, Kind, Line, Offer, Share


@dataclass(slots=True)
class Units:
    """A line while offers take its units."""

    line: Line
    left: int
    cuts: list[Offer]
    grouped: Counter[Offer]

    def best_cut(self, quantity: int) -> Share | None:
        best = None
        for offer in self.cuts:
            amount = self.line.cut(offer, quantity)
            if amount > (best.amount if best else 0):
                best = Share(offer, amount)
        return best

    def shares(self) -> list[Share]:
        shares = [Share(offer, amount) for offer, amount in self.grouped.items() if amount]
        cut = self.best_cut(self.left)
        return [*shares, cut] if cut else shares


@dataclass(slots=True)
class Multibuy:
    offer: Offer
    # Dearest first.
    candidates: list[Units]

    def next_group(self) -> tuple[int, list[tuple[Units, int]]]:
        """The saving of the dearest group that beats its units' own price cuts, and that group."""
        while group := self._dearest_group():
            saving = self._saving(group)
            cuts = [(cut, units) for units, count in group if (cut := units.best_cut(count))]
            if not cuts:
                return saving, group
            alone = sum(cut.amount for cut, _ in cuts)
            if (saving, -self.offer.id) > (alone, -min(cut.offer.id for cut, _ in cuts)):
                return saving, group
            _, better_alone = max(cuts, key=lambda pair: pair[0].amount)
            self.candidates = [units for units in self.candidates if units is not better_alone]
        return 0, []

    def _dearest_group(self) -> list[tuple[Units, int]]:
        group, wanted = [], self.offer.buy
        for units in self.candidates:
            if count := min(units.left, wanted):
                group.append((units, count))
                wanted -= count
                if not wanted:
                    return group
        return []

    def _saving(self, group: list[tuple[Units, int]]) -> int:
        prices = [units.line.price for units, count in group for _ in range(count)]
        if self.offer.kind is Kind.N_FOR_M:
            return sum(prices[self.offer.pay :])
        return max(0, sum(prices) - self.offer.amount)


def apply_product_offers(lines: Sequence[Line]) -> list[Units]:
    """Take the multibuy group with the greatest saving, again and again, ties by id.

    The units that are left get their best price cut.
    """
    spend = sum(line.subtotal for line in lines)
    all_units = []
    candidates: defaultdict[Offer, list[Units]] = defaultdict(list)
    for line in lines:
        units = Units(line, line.quantity, [], Counter())
        all_units.append(units)
        for offer in line.offers:
            if offer.min_spend > spend:
                continue
            if offer.kind in PRICE_CUTS:
                units.cuts.append(offer)
            elif offer.kind in MULTIBUYS and line.per == 1:
                candidates[offer].append(units)
        units.cuts.sort(key=lambda offer: offer.id)
    _form_groups(
        [
            Multibuy(offer, sorted(members, key=lambda units: -units.line.price))
            for offer, members in candidates.items()
        ]
    )
    return all_units


def _form_groups(multibuys: list[Multibuy]) -> None:
    queue = [
        (-saving, multibuy.offer.id, index)
        for index, multibuy in enumerate(multibuys)
        if (saving := multibuy.next_group()[0])
    ]
    heapq.heapify(queue)
    # A saving only falls as units are taken, so an entry that is still right is the greatest.
    while queue:
        expected, offer_id, index = heapq.heappop(queue)
        multibuy = multibuys[index]
        saving, group = multibuy.next_group()
        if saving >= -expected:
            _take(multibuy.offer, saving, group)
        if saving:
            heapq.heappush(queue, (-saving, offer_id, index))


def _take(offer: Offer, saving: int, group: list[tuple[Units, int]]) -> None:
    repeats = min(units.left // count for units, count in group)
    shares = split(saving, [units.line.price * count for units, count in group])
    for (units, count), share in zip(group, shares, strict=True):
        units.left -= count * repeats
        units.grouped[offer] += share * repeats

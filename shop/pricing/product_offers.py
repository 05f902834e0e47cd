"""Price cuts and multibuys. A unit takes part in one of them at most."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from shop.pricing.arithmetic import split
from shop.pricing.terms import MULTIBUYS, PRICE_CUTS, Kind, Line, Offer, Share


@dataclass(slots=True, eq=False)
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

    def cut_amount(self, quantity: int) -> int:
        return max((self.line.cut(offer, quantity) for offer in self.cuts), default=0)

    def shares(self) -> list[Share]:
        shares = [Share(offer, amount) for offer, amount in self.grouped.items() if amount]
        cut = self.best_cut(self.left)
        return [*shares, cut] if cut else shares


# So many units of each line, dearest first.
Group = list[tuple[Units, int]]


@dataclass(slots=True)
class Multibuy:
    offer: Offer
    # Dearest first.
    candidates: list[Units]

    def dearest_group(self) -> Group:
        group: Group = []
        wanted = self.offer.buy
        for units in self.candidates:
            if units.left >= wanted:
                return [*group, (units, wanted)]
            if units.left:
                group.append((units, units.left))
                wanted -= units.left
        return []

    def saving(self, group: Group) -> int:
        prices = [units.line.price for units, count in group for _ in range(count)]
        if self.offer.kind is Kind.N_FOR_M:
            return sum(prices[self.offer.pay :])
        return max(0, sum(prices) - self.offer.amount)

    def settle(self, group: Group, saving: int) -> None:
        """Take the group as often as it repeats, unless its units do better on their own."""
        repeats = min(units.left // count for units, count in group)
        taken = [(units, count * repeats) for units, count in group]
        if leaver := self._better_alone(taken, saving * repeats):
            self.candidates.remove(leaver)
            return
        shares = split(saving, [units.line.price * count for units, count in group])
        for (units, count), share in zip(taken, shares, strict=True):
            units.left -= count
            units.grouped[self.offer] += share * repeats

    def _better_alone(self, taken: Group, saving: int) -> Units | None:
        """If the group costs more in price cuts than it saves, the line that loses most a unit."""
        cuts = {units: cut for units, _ in taken if (cut := units.best_cut(units.left))}
        if not cuts:
            return None
        counts = dict(taken)
        # Measured on the whole line, where a cut is rounded, so that no cent is lost to rounding.
        lost = {
            units: cut.amount - units.cut_amount(units.left - counts[units])
            for units, cut in cuts.items()
        }
        first_id = min(cut.offer.id for cut in cuts.values())
        if (saving, -self.offer.id) > (sum(lost.values()), -first_id):
            return None
        return max(lost, key=lambda units: Fraction(lost[units], counts[units]))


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
        if (saving := multibuy.saving(multibuy.dearest_group()))
    ]
    heapq.heapify(queue)
    # A saving only falls as units leave, so an entry that is still right is the greatest.
    while queue:
        negated, offer_id, index = heapq.heappop(queue)
        multibuy = multibuys[index]
        group = multibuy.dearest_group()
        saving = multibuy.saving(group)
        if saving == -negated:
            multibuy.settle(group, saving)
        if saving:
            heapq.heappush(queue, (-saving, offer_id, index))

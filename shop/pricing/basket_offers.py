"""Offers on the basket as a whole. They come after the product offers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from shop.pricing.arithmetic import percent_of, split
from shop.pricing.terms import BASKET_DISCOUNTS, Kind, Line, Offer, Share


def earned(
    kinds: Collection[Kind], lines: Sequence[Line], spend: Sequence[int]
) -> dict[Offer, list[int]]:
    """The offers of these kinds whose minimum spend is met, with the positions of their lines."""
    covered: defaultdict[Offer, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        for offer in line.offers:
            if offer.kind in kinds:
                covered[offer].append(index)
    return {
        offer: indexes
        for offer, indexes in covered.items()
        if sum(spend[index] for index in indexes) >= offer.min_spend
    }


def apply_basket_discounts(lines: Sequence[Line], spend: Sequence[int]) -> list[list[Share]]:
    """Each line gets at most one discount that needs no code, then at most one that does."""
    offers = earned(BASKET_DISCOUNTS, lines, spend)
    left = list(spend)
    shares: list[list[Share]] = [[] for _ in lines]
    # By id: an amended order may have one promotion on its old terms and on its new.
    given: Counter[int] = Counter()
    for coded in (False, True):
        contenders = {offer: at for offer, at in offers.items() if bool(offer.code) == coded}
        while contenders:
            savings = {
                offer: _saving(offer, sum(left[index] for index in indexes), given[offer.id])
                for offer, indexes in contenders.items()
            }
            winner = max(savings, key=lambda offer: (savings[offer], -offer.id))
            if not savings[winner]:
                break
            given[winner.id] += savings[winner]
            taken = contenders[winner]
            amounts = split(savings[winner], [left[index] for index in taken])
            for index, amount in zip(taken, amounts, strict=True):
                if amount:
                    left[index] -= amount
                    shares[index].append(Share(winner, amount))
            contenders = _still_earned(contenders, winner, spend)
    return shares


def _saving(offer: Offer, amount: int, given: int) -> int:
    if offer.kind is Kind.BASKET_PERCENT_OFF:
        return percent_of(amount, offer.percent)
    return min(max(0, offer.amount - given), amount)


def _still_earned(
    contenders: dict[Offer, list[int]], winner: Offer, spend: Sequence[int]
) -> dict[Offer, list[int]]:
    """The other offers, on the lines that the winner left, if these alone meet their minimum."""
    taken = set(contenders[winner])
    return {
        offer: rest
        for offer, indexes in contenders.items()
        if (rest := [index for index in indexes if index not in taken])
        and sum(spend[index] for index in rest) >= offer.min_spend
    }

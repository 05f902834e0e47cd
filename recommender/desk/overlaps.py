"""The offers that share products and days with a proposal, and what the till does about each."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import lcm

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from recommender.desk.proposal import Price, Proposal, unconditional
from shop.core.current import current_shop
from shop.pricing.book import Campaign
from shop.pricing.quote import Delivery, quote
from shop.pricing.terms import BASKET_DISCOUNTS, PRODUCT_KINDS, Kind, Line, Offer
from shop.promotions import limits, wording

MAX_SHOWN = 6
Period = tuple[datetime, datetime | None]


class Outcome(models.TextChoices):
    WINS = "wins", gettext_lazy("This one wins")
    LOSES = "loses", gettext_lazy("The other wins")
    SPLIT = "split", gettext_lazy("Each wins on some")
    BOTH = "both", gettext_lazy("Both apply")
    NEITHER = "neither", gettext_lazy("Neither saves anything")


@dataclass(frozen=True)
class Overlap:
    offer: Offer
    products: int
    first_day: date
    last_day: date | None
    # Of the shared products, for a shopper who has earned both offers.
    won: int
    lost: int
    both: int

    @property
    def terms(self) -> str:
        return wording.terms(self.offer)

    @property
    def days(self) -> str:
        return wording.days(self.first_day, self.last_day)

    @property
    def outcome(self) -> Outcome:
        if self.won:
            return Outcome.SPLIT if self.lost else Outcome.WINS
        return Outcome.LOSES if self.lost else Outcome.BOTH if self.both else Outcome.NEITHER

    @property
    def verdict(self) -> str:
        if self.outcome is Outcome.SPLIT:
            return _("This one wins on %(won)d, the other on %(lost)d") % vars(self)
        return str(self.outcome.label)


@dataclass(frozen=True)
class Overlaps:
    count: int
    # Rivals first, then those that share most.
    shown: list[Overlap]

    @property
    def more(self) -> int:
        return self.count - len(self.shown)


def find_overlaps(proposal: Proposal) -> Overlaps:
    offer, spent = proposal.offer, limits.used_up(None)
    delivery = offer.kind is Kind.FREE_DELIVERY
    found = [
        (other, rows, period)
        for other in proposal.others
        if other.offer.id not in spent and (other.offer.kind is Kind.FREE_DELIVERY) == delivery
        if (period := _shared_period(proposal, other))
        if (rows := proposal.rows_shared_with(other))
    ]
    found.sort(key=lambda each: (not _are_rivals(offer, each[0].offer), -len(each[1])))
    return Overlaps(len(found), [_overlap(proposal, *each) for each in found[:MAX_SHOWN]])


def _shared_period(proposal: Proposal, other: Campaign) -> Period | None:
    starts = max(proposal.moment, other.starts)
    ends = min(filter(None, (proposal.campaign.ends, other.ends)), default=None)
    return (starts, ends) if ends is None or starts < ends else None


def _are_rivals(one: Offer, other: Offer) -> bool:
    return (one.kind in PRODUCT_KINDS) == (other.kind in PRODUCT_KINDS)


def _overlap(proposal: Proposal, other: Campaign, rows: set[int], period: Period) -> Overlap:
    offers = proposal.offer, other.offer
    used: Counter[tuple[bool, ...]]
    if not _are_rivals(*offers):
        used = Counter({(True, True): len(rows)})
    elif proposal.offer.kind in PRODUCT_KINDS:
        used = _on_products(offers, Counter(proposal.prices[row] for row in rows))
    else:
        used = Counter({_on_basket(offers): len(rows)})
    (starts, ends), day_of = period, current_shop().day_of
    return Overlap(
        other.offer,
        len(rows),
        day_of(starts),
        day_of(ends - timedelta(seconds=1)) if ends else None,
        won=used[True, False],
        lost=used[False, True],
        both=used[True, True],
    )


def _on_products(offers: tuple[Offer, Offer], prices: Counter[Price]) -> Counter[tuple[bool, ...]]:
    """Each product is bought in a number that makes whole groups for either offer."""
    units = lcm(*(offer.buy or 1 for offer in offers))
    earned = [unconditional(offer) for offer in offers]
    used: Counter[tuple[bool, ...]] = Counter()
    for price, products in prices.items():
        used[_used(price.line(units, *earned))] += products
    return used


def _on_basket(offers: tuple[Offer, Offer]) -> tuple[bool, ...]:
    """At the least spend that earns both and is more than either takes off."""
    takes = sum(offer.amount for offer in offers if offer.kind in BASKET_DISCOUNTS)
    spend = max(*(offer.min_spend for offer in offers), 2 * takes) or 10_000
    return _used(Line(0, spend, 1, offers=offers))


def _used(line: Line) -> tuple[bool, ...]:
    applied = quote([line], delivery=Delivery(fee=1)).offers
    return tuple(offer in applied for offer in line.offers)

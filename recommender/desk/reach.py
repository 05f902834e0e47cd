"""How many households would have a proposal among the five offers beside their cart."""

from dataclasses import dataclass
from math import sqrt

from django.db.models import F
from django.utils.translation import gettext as _

from recommender.desk.proposal import Proposal
from recommender.offers.board import Board
from recommender.offers.stock import sold_out_ids
from shop.accounts.models import PRESENT, Household
from shop.pricing.terms import PRODUCT_KINDS

SAMPLE_SIZE = 100
# Knuth's multiplicative hash of the id orders the sample: always the same, and spread over all.
_SHUFFLED = F("pk") * 2654435761 % 2**32
Z_95 = 1.96


@dataclass(frozen=True)
class Reach:
    # Those that have ordered; those of them that were ranked; and those that would see it.
    households: int = 0
    sampled: int = 0
    seeing: int = 0
    new_visitors: bool = False
    # Why it is in nobody's five, if it is of a sort that never is.
    unranked: str = ""

    @property
    def is_estimate(self) -> bool:
        return self.sampled < self.households

    @property
    def estimate(self) -> int:
        return round(self.households * self.seeing / (self.sampled or 1))

    @property
    def interval(self) -> tuple[int, int]:
        """Wilson's 95% interval, kept within what the sample itself has shown."""
        if not self.is_estimate:
            return self.seeing, self.seeing
        n, k, z2 = self.sampled, self.seeing, Z_95**2
        centre, spread = k + z2 / 2, Z_95 * sqrt(k * (n - k) / n + z2 / 4)
        low, high = (self.households * (centre + sign * spread) / (n + z2) for sign in (-1, 1))
        return max(k, round(low)), min(self.households - (n - k), round(high))


def find_reach(proposal: Proposal) -> Reach:
    """By the ranking that serves, for a household that arrives with an empty cart."""
    if proposal.offer.code:
        return Reach(unranked=_("An offer with a code is never advertised."))
    if proposal.offer.kind not in PRODUCT_KINDS:
        return Reach(unranked=_("It is not ranked: everyone sees it atop the Offers page."))
    known = Household.objects.filter(PRESENT, revision__gt=0)
    sample = list(known.order_by(_SHUFFLED)[:SAMPLE_SIZE])
    stranger = Board(proposal.visit())
    sold_out = stranger.advisor.rows(sold_out_ids())

    def sees(board: Board) -> bool:
        return board.would_show(proposal.offer.id, sold_out)

    # They share its market, which another thread's preview may displace from memory meanwhile.
    seeing = sum(sees(Board(proposal.visit(each), market=stranger.market)) for each in sample)
    return Reach(known.count(), len(sample), seeing, sees(stranger))

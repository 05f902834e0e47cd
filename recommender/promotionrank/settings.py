from dataclasses import dataclass
from enum import StrEnum
from math import ceil


class Expansion(StrEnum):
    # Larder's, which comes with the further factors. The other three are the paper's.
    PERSONAL = "personal"
    RULES = "rules"
    PROBABILISTIC = "probabilistic"
    NONE = "none"


@dataclass(frozen=True)
class PromotionRankSettings:
    # Equation 4's k.
    matches_per_entry: int = 5
    expansion: Expansion = Expansion.PERSONAL
    # Expansion stops when the pool is this many times its first size.
    growth: int = 3
    # A pair counts once it is in this share of all orders, and in this many. The paper's share
    # alone would let a single order make a rule in a small shop.
    min_support: float = 0.0001
    min_orders: int = 5
    # The thresholds of Equation 6, and of the other two expansions.
    min_confidence: float = 0.05
    min_probability: float = 0.01
    # Equation 8's smoothing.
    alpha: float = 0.05

    # Partners: the orders that a pair needs, the households added to both sides of its lift, how
    # many each item keeps, and the lift from which a supported pair is "often bought" together.
    partner_orders: int = 3
    partner_shrinkage: float = 4
    max_partners: int = 200
    often_lift: float = 1.4
    # Partners in all, which each process holds. Those in the most orders beyond chance are kept.
    max_links: int = 1_000_000
    # The power of affinity in personal expansion and in closeness, and the aisle's weight in that.
    affinity_power: float = 2
    aisle_pull: float = 7
    # The power of 1 + Equation 10 in the score.
    context_power: float = 0.25
    # The score's factor for an aisle that the cart or list is in, and for each unit of depth.
    aisle_factor: float = 1.2
    saving_weight: float = 3

    @property
    def as_published(self) -> bool:
        return self.expansion != Expansion.PERSONAL

    def support(self, orders: int) -> int:
        """The fewest of that many orders in which a pair must occur to count."""
        return max(self.min_orders, ceil(self.min_support * orders))


DEFAULTS = PromotionRankSettings()
PAPER = PromotionRankSettings(expansion=Expansion.RULES)

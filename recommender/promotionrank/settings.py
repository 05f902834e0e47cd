from dataclasses import dataclass
from enum import StrEnum


class Expansion(StrEnum):
    RULES = "rules"
    PROBABILISTIC = "probabilistic"
    NONE = "none"


@dataclass(frozen=True)
class PromotionRankSettings:
    # Equation 4's k.
    matches_per_entry: int = 5
    expansion: Expansion = Expansion.RULES
    # Expansion stops when the pool is this many times its first size.
    growth: int = 3
    # A pair of types counts once it is in this share of all orders, and in this many. The paper's
    # share alone would let a single order make a rule in a small shop.
    min_support: float = 0.0001
    min_orders: int = 5
    # The thresholds of Equation 6 and of the normalised Equation 7.
    min_confidence: float = 0.05
    min_probability: float = 0.01
    # Equation 8's smoothing.
    alpha: float = 0.05


DEFAULTS = PromotionRankSettings()

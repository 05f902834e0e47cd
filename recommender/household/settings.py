"""Every constant of the household model. The defaults are for a real shop."""

from dataclasses import dataclass
from enum import Enum, auto


class Method(Enum):
    BLEND = auto()
    FILTER_ALONE = auto()  # the paper's
    WITHOUT_FILTER = auto()


@dataclass(frozen=True)
class Settings:
    method: Method = Method.BLEND

    # The household's process
    variety: float = 0.5  # variance of a week's appetite for a bundle, over its mean
    need_noise: float = 0.15  # standard deviation of need, over the planned amount
    purchase_noise: float = 0.4  # the same, of the amount that the household shops for
    spoilage: float = 0.3  # chance that an ingredient's stock is lost in a week

    # The particle filter
    particles: int = 32
    prior_weeks: float = 3.0  # how many weeks of evidence the prior is worth
    memory: float = 0.93  # what remains of the evidence after each further week with an order
    surprise: float = 1e-6  # likelihood of a purchase that a particle cannot explain

    # The pantry of a real household, whose unit is a lot: its usual purchase of a type
    serving: float = 0.85  # in lots
    stocking_up: float = 1.5  # lots in one week beyond which the rest is for later
    promoted_weight: float = 0.5  # what a promoted purchase says of habit; a plain one says 1
    max_weeks: int = 4  # a replay samples the latest weeks with an order, and counts the others
    max_types: int = 40  # each week it samples the types bought most, and counts the others
    correction_odds: float = 0.1  # what "Still have some" does to the odds, at first

    # The forecast
    habit_memory: float = 0.85  # what remains of a purchase after each further order
    habit_prior: float = 1.5  # how many orders the population's demand is worth
    max_orders: int = 100  # the latest, which habits are read from
    max_products: int = 300  # of the household's own
    best_sellers: int = 20  # forecast as well, bought or not
    own_type_share: float = 0.5  # of what is new to a household, the part in its own types

    # The blend
    training_weeks: int = 10
    training_households: int = 800
    min_training_orders: int = 30  # with fewer, the blend stays unlearned
    miss_sampling: float = 0.3  # the share of unbought rows that is kept, and weighted up
    hidden_units: int = 16
    penalty: float = 60.0  # on the squared weights, against a loss summed over rows
    iterations: int = 100
    pantry_weight: float = 0.5  # of the filter's log odds, while unlearned
    min_pantry_weight: float = 0.25

    # The whole shop
    aspects: int = 48
    aspect_iterations: int = 40
    aspect_baskets: int = 20_000  # the latest
    bundle_size: int = 3
    bundle_min_baskets: int = 5
    bundle_min_lift: float = 2.0  # times as often together as independence would give
    population_memory: float = 0.92  # what remains of a sale after each calendar week
    unsold_share: float = 0.02  # of the population's demand, spread evenly over the catalogue
    promoted_price: float = 0.85  # of the usual price; anything less was a promotion
    promotion_lift: float = 1.5  # on the odds, until the shop's own sales say otherwise
    complements: int = 8  # types that one type in the cart can raise
    complement_power: float = 0.6  # damps their lift, part of which is habit already counted

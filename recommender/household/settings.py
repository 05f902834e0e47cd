"""Every constant of the household model. The defaults are for a real shop."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # The household's process
    variety: float = 0.4  # variance of a week's appetite for a bundle, over its mean
    need_noise: float = 0.15  # standard deviation of need, over the planned amount
    purchase_noise: float = 0.5  # the same, of the amount that the household shops for

    # The particle filter
    particles: int = 96
    forecast_draws: int = 6  # weeks simulated from each particle
    prior_weeks: float = 1.0  # how many weeks of evidence the prior is worth
    memory: float = 0.9  # what remains of the evidence after each further week with an order
    surprise: float = 1e-6  # likelihood of a purchase that a particle cannot explain

    # One household of a real shop
    novelty: float = 0.5  # weeks of evidence that a type is bought as some other product
    max_weeks: int = 20  # the filter reads the latest weeks with an order
    max_types: int = 60  # and tracks the types bought most
    max_products: int = 300

    # The whole shop
    aspects: int = 32
    aspect_iterations: int = 60
    aspect_seed: int = 0
    bundle_size: int = 3
    bundle_min_baskets: int = 5
    bundle_min_lift: float = 2.0  # times as often together as independence would give
    population_memory: float = 0.92  # what remains of a sale after each calendar week
    unsold_share: float = 0.02  # of the population's demand, spread evenly over the catalogue

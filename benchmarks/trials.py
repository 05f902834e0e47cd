"""Whole trials on invented households, read every week as an impatient admin would.

python -m benchmarks.trials
"""

from dataclasses import dataclass

import numpy as np

from recommender.results.statistics import READINGS, Estimate, Verdict, compare

WEEKS_BEFORE = 12
# Products bought on offer by the mean household in a week, with the plain ranking.
RATE = 2.0
# Of the logarithm of a household's rate: a tenth of the households buy two fifths.
SPREAD = 1.0
# Also of the logarithm: how far a household's habits move between before the trial and during it.
DRIFT = 0.4
ORDER_CHANCE = 0.6


@dataclass(frozen=True)
class World:
    households: int
    plain_share: float
    lift: float = 0
    rate: float = RATE
    has_history: bool = True

    def readings(self, seed: int) -> list[Estimate]:
        rng, size = np.random.default_rng(seed), self.households
        is_plain = rng.random(size) < self.plain_share
        earlier_rates = self.rate * rng.lognormal(-(SPREAD**2) / 2, SPREAD, size)
        rates = earlier_rates * rng.lognormal(-(DRIFT**2) / 2, DRIFT, size)
        rates *= np.where(is_plain, 1, 1 + self.lift)

        def weekly(rates: np.ndarray, weeks: int) -> np.ndarray:
            orders = rng.random((weeks, size)) < ORDER_CHANCE
            return orders * rng.poisson(rates / ORDER_CHANCE, (weeks, size))

        earlier = weekly(earlier_rates, WEEKS_BEFORE).sum(axis=0)[:, None] * float(self.has_history)
        has_joined = np.arange(1, READINGS + 1)[:, None] >= rng.geometric(0.5, size)
        bought = (weekly(rates, READINGS) * has_joined).cumsum(axis=0).astype(float)
        weeks = has_joined.cumsum(axis=0).astype(float)
        found = (compare(*each, earlier, is_plain) for each in zip(bought, weeks, strict=True))
        return [estimate for estimate in found if estimate]

    def shares(self, trials: int) -> tuple[float, float]:
        """Of trials in which some interval missed the truth, and in which one was above zero."""
        truth, missed, found = self.rate * self.lift, 0, 0
        for readings in map(self.readings, range(trials)):
            missed += any(not each.low <= truth <= each.high for each in readings)
            found += any(each.verdict == Verdict.HIGHER for each in readings)
        return missed / trials, found / trials


WORLDS = [
    World(100, 0.5),
    World(400, 0.1),
    World(400, 0.1, rate=0.1),
    World(400, 0.1, has_history=False),
    World(1000, 0.5),
    World(1000, 0.5, lift=0.1),
    World(1000, 0.5, lift=0.3),
    World(1000, 0.5, lift=0.3, has_history=False),
    World(5000, 0.5, lift=0.1),
]


def main(trials: int = 1000) -> None:
    print("| Households | Plain | Rate | History | True lift | Ever missed | Ever said higher |")
    print("|---|---|---|---|---|---|---|")
    for world in WORLDS:
        missed, found = world.shares(trials)
        print(
            f"| {world.households:,} | {world.plain_share:.0%} | {world.rate} "
            f"| {'yes' if world.has_history else 'no'} | {world.lift:.0%} "
            f"| {missed:.1%} | {found:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

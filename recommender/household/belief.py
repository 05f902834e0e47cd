"""What the filter holds of one household after a week, and the purchases that this implies."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, logit, ndtr

from recommender.arrays import Floats, Ints
from recommender.household.kitchen import Kitchen
from recommender.household.particles import Particles
from recommender.household.process import least_appetite
from recommender.household.settings import Settings
from recommender.household.tables import look_up

SERVINGS = np.arange(1.0, 8)  # the forecast sums over plans of this many
STOCK_QUANTILES = 8
CERTAINTY = 0.999


@dataclass(frozen=True)
class Belief:
    """After `week` of the kitchen. Amounts are in lots."""

    kitchen: Kitchen
    week: int
    particles: Particles
    settings: Settings

    def appetite(self) -> Floats:
        """Servings in each of the household's periods. (particles, bundles)."""
        return self.particles.appetite(self.kitchen.priors[self.week], self.settings)

    def use(self) -> Floats:
        """Lots eaten in a period. (particles, types)."""
        appetite, types = self.appetite(), len(self.kitchen.type_ids)
        in_meals = appetite[:, types:] @ self.kitchen.meals
        return self.settings.serving * (appetite[:, :types] + in_meals)

    def stock_on(self, day: int) -> Floats:
        """The plan is eaten over one period; then the household eats on. (particles, types)."""
        kitchen, particles = self.kitchen, self.particles
        shopped, period = int(kitchen.days[self.week]), float(kitchen.periods[self.week])
        elapsed = max(0, day - shopped) / period
        if elapsed <= 1:
            stock = particles.stock + (1 - elapsed) * particles.eaten
        else:
            stock = np.maximum(0, particles.stock - (elapsed - 1) * self.use())
        for index, said in enumerate(kitchen.corrections.days.tolist()):
            if shopped <= said <= day:
                column = np.searchsorted(kitchen.type_ids, kitchen.corrections.type_ids[index])
                left = 1 - (day - said) / period * self.use()[:, column]
                stock[:, column] = np.maximum(stock[:, column], left)
        return stock

    def chance_of_need(self, stock: Floats, periods: float = 1) -> Floats:
        """Pr(D | H): that what is wanted in this many periods exceeds the stock. (types,).

        It sums over plans instead of drawing them, which few particles would make noisy: the
        chance with an empty cupboard, less what each stock would spare if it were not lost.
        """
        settings, spread = self.settings, self.particles.spread(self.settings)
        appetite = periods * self.use().mean(axis=0) / settings.serving
        at_least = gamma_tails(appetite / spread, least_appetite(SERVINGS) / spread)
        exactly = at_least.copy()
        exactly[:-1] -= at_least[1:]

        step = max(1, len(stock) // STOCK_QUANTILES)
        stocks = np.sort(stock, axis=0)[step // 2 :: step]
        quantiles, types = stocks.nonzero()
        noise = np.hypot(settings.need_noise, settings.purchase_noise)
        covered = stocks[quantiles, types] / (SERVINGS[:, None] * settings.serving)
        if_empty = ndtr(1 / noise)
        spared = exactly.take(types, axis=1) * (if_empty - ndtr((1 - covered) / noise))
        by_type = np.bincount(types, spared.sum(axis=0), len(appetite)) / len(stocks)
        chance: Floats = at_least[0] * if_empty - (1 - settings.spoilage) * by_type
        return chance.clip(1 - CERTAINTY, CERTAINTY)

    def evidence(self, day: int, type_ids: Ints) -> Floats:
        """The log odds that the filter adds to the plain frequency of each of these types."""
        kitchen, chance = self.kitchen, self.chance_of_need(self.stock_on(day))
        added = kitchen.known[self.week] * (logit(chance) - logit(kitchen.frequency[self.week]))
        return look_up(kitchen.type_ids, added, type_ids, 0)


def gamma_tails(shapes: Floats, limits: Floats) -> Floats:
    """SciPy's `gammaincc` of every pair, for ascending limits under 700. (limits, shapes).

    The part below x is `x^a e^-x / a! * sum_n x^n / ((a + 1) ... (a + n))`. All shapes share the
    powers of x, so the sums are one matrix product.
    """
    last = float(limits[-1])
    terms = np.arange(1.0, last + 6 * last**0.5 + 10)
    ratios = (last / (shapes + terms[:, None])).cumprod(axis=0)
    column = limits[:, None]
    series = 1 + (column / last) ** terms @ ratios
    return np.asarray(1 - series * np.exp(shapes * np.log(column) - column - gammaln(shapes + 1)))

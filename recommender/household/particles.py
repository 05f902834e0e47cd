"""The particle filter over (S, u, N), which sees only purchases (the paper's Figure 2).

Three things keep it from collapsing:

- Adapted proposal. Plans lean toward what was bought, and need is drawn given the purchase.
- Rejuvenation. A particle holds no fixed (u, N) but the servings that it has planned so far, and
  draws each week's appetite afresh from what those imply.
- Blocking. Ingredients that share no bundle, even through others, are resampled apart.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtr, ndtri

from recommender.arrays import Floats, Ints
from recommender.household.process import live_week, perturb, plan, update_stock
from recommender.household.settings import Settings

TINY = 1e-9


@dataclass(frozen=True)
class Particles:
    """Equally weighted guesses at one household."""

    stock: Floats  # (particles, ingredients)
    servings: Floats  # (particles, bundles): planned so far, older weeks counting for less
    weeks: float  # weeks observed, counted in the same way


@dataclass(frozen=True)
class Demand:
    """Pr(D | H) for the next week with an order; both (ingredients,)."""

    probability: Floats
    expected_packs: Floats


class ParticleFilter:
    """`resources` is R, (bundles, ingredients); `prior` is a positive appetite, (bundles,)."""

    def __init__(
        self, resources: Floats, prior: Floats, settings: Settings, rng: np.random.Generator
    ) -> None:
        self.resources, self.prior, self.settings, self.rng = resources, prior, settings, rng
        self.uses = resources > 0
        blocks, self.ingredient_block = connected_components(self.uses.T @ self.uses)
        self.bundle_block = self.ingredient_block[resources.argmax(axis=1)]
        self.ingredients_to_blocks = np.eye(blocks)[self.ingredient_block]
        self.bundles_to_blocks = np.eye(blocks)[self.bundle_block]

    def start(self) -> Particles:
        """A household with an empty pantry, of which nothing is known yet."""
        bundles, ingredients = self.resources.shape
        count = self.settings.particles
        return Particles(np.zeros((count, ingredients)), np.zeros((count, bundles)), weeks=0)

    def appetite(self, particles: Particles) -> Floats:
        """Each particle's servings a week, shrunk toward the prior. (particles, bundles)."""
        strength = self.settings.prior_weeks
        return (strength * self.prior + particles.servings) / (strength + particles.weeks)

    def observe(self, particles: Particles, bought: Floats) -> Particles:
        """One week with an order: propose, weigh, resample. `bought` is (ingredients,)."""
        servings, proposal_ratio = self._propose(particles, bought)
        likelihood, need = explain(
            bought, particles.stock, servings @ self.resources, self.settings, self.rng
        )
        log_weights = (
            np.log(likelihood + self.settings.surprise) @ self.ingredients_to_blocks
            + np.log(proposal_ratio) @ self.bundles_to_blocks
        )
        parents = resample(np.exp(log_weights - log_weights.max(axis=0)), self.rng)
        stock = update_stock(particles.stock, bought, need)
        servings += self.settings.memory * particles.servings
        return Particles(
            stock=np.take_along_axis(stock, parents[:, self.ingredient_block], axis=0),
            servings=np.take_along_axis(servings, parents[:, self.bundle_block], axis=0),
            weeks=self.settings.memory * particles.weeks + 1,
        )

    def skip(self, particles: Particles, weeks: int) -> Particles:
        """Weeks with no order say nothing of taste, but the household eats from its stock."""
        need = weeks * self.appetite(particles) @ self.resources
        return replace(particles, stock=update_stock(particles.stock, np.zeros_like(need), need))

    def predict(self, particles: Particles) -> Demand:
        """Let every particle live the next week several times, and see what it buys."""
        draws = (self.settings.forecast_draws, 1)
        appetite = np.tile(self.appetite(particles), draws)
        servings = plan(perturb(appetite, self._spread(particles), self.rng))
        stock = np.tile(particles.stock, draws)
        bought, _ = live_week(stock, servings, self.resources, self.settings, self.rng)
        # Half a draw each way, so that sampling never makes a purchase certain or impossible.
        probability = ((bought > 0).sum(axis=0) + 0.5) / (len(bought) + 1)
        return Demand(probability, bought.mean(axis=0))

    def _spread(self, particles: Particles) -> float:
        """The household's own variety, plus our doubt of its appetite (a gamma posterior's)."""
        return self.settings.variety + 1 / (self.settings.prior_weeks + particles.weeks)

    def _propose(self, particles: Particles, bought: Floats) -> tuple[Floats, Floats]:
        """Plans, and their density under the model over that here; both (particles, bundles).

        Few particles would plan a rare bundle unprompted. So where all of a bundle's ingredients
        were bought, half of them draw from the size-biased gamma: the gamma plus an exponential.
        """
        mean, spread = self.appetite(particles), self._spread(particles)
        appetite = perturb(mean, spread, self.rng)
        lean = 0.5 * ~self.uses[:, bought == 0].any(axis=1)
        leaning = self.rng.random(mean.shape) < lean
        appetite[leaning] += self.rng.exponential(spread, np.count_nonzero(leaning))
        return plan(appetite), 1 / (1 - lean + lean * appetite / mean)


def explain(
    bought: Floats, stock: Floats, planned: Floats, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The likelihood of a purchase, and a need drawn given it; both (particles, ingredients).

    Buying y says that the amount wanted lay in (S + y - 1, S + y], or at most S for y = 0. That
    amount is need plus purchase noise, so it is normal, and so is need once it is known.
    """
    noise = np.hypot(settings.need_noise, settings.purchase_noise) + TINY
    deviation = noise * planned + TINY
    low = np.where(bought > 0, stock + np.maximum(bought - 1, 0), -np.inf)
    high = stock + bought
    # The margin makes an amount of exactly S + y count as y packs, as rounding up does.
    margin = 10 * TINY
    below = ndtr((low + margin - planned) / deviation)
    likelihood = ndtr((high + margin - planned) / deviation) - below

    quantile = np.clip(below + likelihood * rng.random(planned.shape), TINY, 1 - TINY)
    wanted = np.clip(planned + deviation * ndtri(quantile), low, high)
    due_to_need = (settings.need_noise / noise) ** 2
    doubt = planned * settings.need_noise * settings.purchase_noise / noise
    need = planned + due_to_need * (wanted - planned) + doubt * rng.standard_normal(planned.shape)
    return likelihood, need


def resample(weights: Floats, rng: np.random.Generator) -> Ints:
    """Systematic resampling of each column: every particle's parent, (particles, blocks)."""
    count, blocks = weights.shape
    cumulative = weights.cumsum(axis=0)
    reached = np.floor(count * (cumulative / cumulative[-1]) + rng.random(blocks))
    children = np.diff(reached.astype(np.int64), axis=0, prepend=0)
    parents = np.repeat(np.tile(np.arange(count), blocks), children.T.ravel())
    # Shuffled, or the blocks' low-numbered particles would always be planned together.
    return rng.permuted(parents.reshape(blocks, count), axis=1).T

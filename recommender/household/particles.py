"""The particle filter over (S, u, N), which sees only purchases (the paper's Figure 2).

Three things keep it from collapsing:

- Adapted proposal. Plans lean toward what was bought, and need is drawn given the purchase.
- Rejuvenation. A particle holds no fixed (u, N) but the servings that it has planned so far, and
  draws each week's appetite afresh from what those imply.
- Blocking. Ingredients that share no bundle, even through others, are resampled apart.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse  # it loads `csgraph` when first used
from scipy.special import ndtr, ndtri

from recommender.arrays import Floats, Ints, Mask
from recommender.household.process import live_week, perturb, plan, spoil, update_stock
from recommender.household.settings import Settings

TINY = 1e-9


@dataclass(frozen=True)
class Particles:
    """Equally weighted guesses at one household."""

    stock: Floats  # (particles, ingredients): left at the end of the last week observed
    eaten: Floats  # (particles, ingredients): during that week
    servings: Floats  # (particles, bundles): planned so far, older weeks counting for less
    weeks: float  # weeks observed, counted in the same way

    @classmethod
    def start(cls, resources: Floats | Mask, settings: Settings) -> "Particles":
        """A household with an empty pantry, of which nothing is known yet."""
        bundles, ingredients = resources.shape
        stock = np.zeros((settings.particles, ingredients))
        return cls(stock, stock.copy(), np.zeros((settings.particles, bundles)), weeks=0)

    def appetite(self, prior: Floats, settings: Settings) -> Floats:
        """Each particle's servings a week, shrunk toward the prior. (particles, bundles)."""
        return (settings.prior_weeks * prior + self.servings) / (settings.prior_weeks + self.weeks)

    def spread(self, settings: Settings) -> float:
        """The household's own variety, plus our doubt of its appetite (a gamma posterior's)."""
        return settings.variety + 1 / (settings.prior_weeks + self.weeks)


def find_blocks(resources: Floats) -> Ints:
    """A label for each ingredient, shared by those that a chain of bundles links."""
    uses = resources > 0
    return sparse.csgraph.connected_components(uses.T @ uses)[1].astype(np.int64)


class ParticleFilter:
    """`resources` is R, (bundles, ingredients); `prior` is a positive appetite, (bundles,)."""

    def __init__(
        self,
        resources: Floats,
        blocks: Ints,
        prior: Floats,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        self.resources, self.prior, self.settings, self.rng = resources, prior, settings, rng
        labels, self.ingredient_block = np.unique(blocks, return_inverse=True)
        self.bundle_block = self.ingredient_block[resources.argmax(axis=1)]
        self.membership = np.eye(len(labels))

    def observe(self, particles: Particles, bought: Floats) -> Particles:
        """One week with an order: propose, weigh, resample. `bought` is (ingredients,)."""
        before = spoil(particles.stock, self.settings, self.rng)
        servings, proposal_ratio = self._propose(particles, bought)
        planned = servings @ self.resources
        likelihood, need = explain(bought, before, planned, self.settings, self.rng)
        log_weights = (
            np.log(likelihood + self.settings.surprise) @ self.membership[self.ingredient_block]
            + np.log(proposal_ratio) @ self.membership[self.bundle_block]
        )
        parents = resample(np.exp(log_weights - log_weights.max(axis=0)), self.rng)
        by_ingredient = parents[:, self.ingredient_block], np.arange(len(bought))
        by_bundle = parents[:, self.bundle_block], np.arange(len(self.prior))
        stock = update_stock(before, bought, need)
        return Particles(
            stock=stock[by_ingredient],
            eaten=(before + bought - stock)[by_ingredient],
            servings=(servings + self.settings.memory * particles.servings)[by_bundle],
            weeks=self.settings.memory * particles.weeks + 1,
        )

    def predict(self, particles: Particles) -> Floats:
        """Pr(D | H): what each particle buys in the next week. (particles, ingredients)."""
        appetite = particles.appetite(self.prior, self.settings)
        servings = plan(perturb(appetite, particles.spread(self.settings), self.rng))
        return live_week(particles.stock, servings, self.resources, self.settings, self.rng)[0]

    def _propose(self, particles: Particles, bought: Floats) -> tuple[Floats, Floats]:
        """Plans, and their density under the model over that here; both (particles, bundles).

        Few particles would plan a rare bundle unprompted. So where all of a bundle's ingredients
        were bought, half of them draw from the size-biased gamma: the gamma plus an exponential.
        """
        mean = particles.appetite(self.prior, self.settings)
        spread = particles.spread(self.settings)
        appetite = perturb(mean, spread, self.rng)
        lean = 0.5 * (self.resources @ (bought == 0) == 0)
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

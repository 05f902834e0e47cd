"""The particle filter over (S, u, N), which sees only purchases (the paper's Figure 2).

Three things keep it from collapsing:

- Adapted proposal. Plans lean toward what was bought, and need is drawn given the purchase.
- Rejuvenation. A particle holds no fixed (u, N) but the servings that it has planned so far, and
  draws each week's appetite afresh from what those imply.
- Blocking. Ingredients that share no bundle, even through others, are resampled apart.
"""

import math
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
    def start(cls, resources: Floats | Mask, count: int) -> "Particles":
        """A household with an empty pantry, of which nothing is known yet."""
        bundles, ingredients = resources.shape
        stock = np.zeros((count, ingredients))
        return cls(stock, stock.copy(), np.zeros((count, bundles)), weeks=0)

    def as_many_as(self, count: int) -> "Particles":
        """Copies of a lone particle; any others as they are."""
        if len(self.stock) > 1:
            return self
        stock, eaten, servings = (
            each.repeat(count, axis=0) for each in (self.stock, self.eaten, self.servings)
        )
        return Particles(stock, eaten, servings, self.weeks)

    def only(self, ingredients: Ints, bundles: Ints) -> "Particles":
        stock, eaten = self.stock.take(ingredients, axis=1), self.eaten.take(ingredients, axis=1)
        return Particles(stock, eaten, self.servings.take(bundles, axis=1), self.weeks)

    def appetite(self, prior: Floats, settings: Settings) -> Floats:
        """Each particle's servings a week, shrunk toward the prior. (particles, bundles)."""
        return (settings.prior_weeks * prior + self.servings) / (settings.prior_weeks + self.weeks)

    def spread(self, settings: Settings) -> float:
        """The household's own variety, plus our doubt of its appetite (a gamma posterior's)."""
        return settings.variety + 1 / (settings.prior_weeks + self.weeks)


def find_blocks(resources: Floats) -> Ints:
    """A number from 0 for each ingredient, shared by those that a chain of bundles links."""
    uses = resources > 0
    return sparse.csgraph.connected_components(uses.T @ uses)[1].astype(np.int64)


class ParticleFilter:
    """`resources` is R, (bundles, ingredients); `prior` is a positive appetite, (bundles,).

    `blocks` numbers each ingredient's block, as `find_blocks` does.
    """

    def __init__(
        self,
        resources: Floats,
        blocks: Ints,
        prior: Floats,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        self.resources, self.prior, self.settings, self.rng = resources, prior, settings, rng
        self.ingredient_block, self.bundle_block = blocks, blocks[resources.argmax(axis=1)]
        self.membership = np.eye(blocks.max() + 1)

    def observe(self, particles: Particles, bought: Floats) -> Particles:
        """One week with an order: propose, weigh, resample. `bought` is (ingredients,)."""
        before = spoil(particles.stock, self.settings, self.rng)
        servings, proposal_ratio = self._propose(particles, bought)
        planned = servings @ self.resources
        likelihood, need = explain(bought, before, planned, self.settings, self.rng)
        log_likelihood = np.log(likelihood + self.settings.surprise)
        log_weights = log_likelihood @ self.membership.take(self.ingredient_block, axis=0)
        log_weights += np.log(proposal_ratio) @ self.membership.take(self.bundle_block, axis=0)
        parents = resample(np.exp(log_weights - log_weights.max(axis=0)), self.rng)
        by_ingredient = inherited(parents, self.ingredient_block)
        by_bundle = inherited(parents, self.bundle_block)
        stock = update_stock(before, bought, need)
        return Particles(
            stock=stock.take(by_ingredient),
            eaten=(before + bought - stock).take(by_ingredient),
            servings=(servings + self.settings.memory * particles.servings).take(by_bundle),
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
        [leaning] = (self.rng.random(mean.shape) < lean).ravel().nonzero()
        appetite.put(leaning, appetite.take(leaning) + self.rng.exponential(spread, len(leaning)))
        return plan(appetite), 1 / (1 - lean + lean * appetite / mean)


def explain(
    bought: Floats, stock: Floats, planned: Floats, settings: Settings, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The likelihood of a purchase, and a need drawn given it; both (particles, ingredients).

    Buying y says that the amount wanted lay in (S + y - 1, S + y], or at most S for y = 0. That
    amount is need plus purchase noise, so it is normal, and so is need once it is known.
    """
    noise = math.hypot(settings.need_noise, settings.purchase_noise) + TINY
    due_to_need = (settings.need_noise / noise) ** 2
    draws, errors = rng.random(planned.shape), rng.standard_normal(planned.shape)
    low = stock + np.where(bought > 0, np.maximum(bought - 1, 0), -np.inf)

    # Most ingredients are in no plan. Nothing of those is wanted, or as little as was bought.
    likelihood = (low < 0).astype(np.float64)
    need = due_to_need * np.maximum(0, low)

    [cells] = (planned > 0).ravel().nonzero()
    low, high, mean = low.take(cells), (stock + bought).take(cells), planned.take(cells)
    deviation = noise * mean + TINY
    # The margin makes an amount of exactly S + y count as y packs, as rounding up does.
    margin = 10 * TINY
    below = ndtr((low + margin - mean) / deviation)
    within = ndtr((high + margin - mean) / deviation) - below
    quantile = (below + within * draws.take(cells)).clip(TINY, 1 - TINY)
    wanted = (mean + deviation * ndtri(quantile)).clip(low, high)
    doubt = mean * (settings.need_noise * settings.purchase_noise / noise)
    likelihood.put(cells, within)
    need.put(cells, mean + due_to_need * (wanted - mean) + doubt * errors.take(cells))
    return likelihood, need


def resample(weights: Floats, rng: np.random.Generator) -> Ints:
    """Systematic resampling of each column: every particle's parent, (particles, blocks)."""
    count, blocks = weights.shape
    cumulative = weights.cumsum(axis=0)
    reached = (count * (cumulative / cumulative[-1]) + rng.random(blocks)).astype(np.int64)
    # A child's parent is the number of particles whose children all come before it.
    ends = np.bincount((reached + (count + 1) * np.arange(blocks)).ravel())
    parents = ends.reshape(blocks, count + 1)[:, :count].cumsum(axis=1)
    # Shuffled, or the blocks' low-numbered particles would always be planned together.
    return rng.permuted(parents, axis=1, out=parents).T


def inherited(parents: Ints, blocks: Ints) -> Ints:
    """Where each cell's parent lies in a flattened table whose columns are in these blocks."""
    return parents.take(blocks, axis=1) * len(blocks) + np.arange(len(blocks))

"""Phase 4: ranking of promotions."""

from dataclasses import dataclass, replace

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.promotionrank.expansion import expand_pool
from recommender.promotionrank.inputs import Assortment, Pairs, Shopper
from recommender.promotionrank.intent import Intent, read_intent
from recommender.promotionrank.pool import Pool
from recommender.promotionrank.scores import rank_scores
from recommender.promotionrank.settings import DEFAULTS, PromotionRankSettings

LEAST_DOUBT = 0.05


@dataclass(frozen=True)
class Factors:
    """Larder's score is their product. Each is (pairs,)."""

    context: Floats  # from Equation 10, and the aisle
    demand: Floats
    saving: Floats


@dataclass(frozen=True)
class Ranking:
    """Every phase's result for one shopper."""

    assortment: Assortment
    pairs: Pairs
    shopper: Shopper
    settings: PromotionRankSettings
    intent: Intent
    expanded: Pool  # C'
    rank_scores: Floats  # (types,): Equation 10, and 0 outside C'
    factors: Factors | None  # the paper has none
    scores: Floats  # (pairs,)

    def among(self, rows: Ints) -> Mask:
        """Whether each pair's product is one of these, (pairs,)."""
        marked = np.zeros(len(self.assortment.ids), np.bool_)
        marked[rows] = True
        return marked.take(self.pairs.rows)

    def best_first(self, is_open: Mask) -> Ints:
        """Section 4.5: for each promotion its best open pair that is not in the cart."""
        [running] = np.nonzero(is_open & ~self.among(self.shopper.cart))
        scores, groups = self.scores[running], self.pairs.groups[running]
        highest = np.zeros(groups.max(initial=0) + 1)
        np.maximum.at(highest, groups, scores)
        leaders = running[scores == highest[groups]]
        best = np.sort(leaders[np.unique(self.pairs.groups[leaders], return_index=True)[1]])
        return best[np.argsort(-self.scores[best], kind="stable")]


def rank(
    assortment: Assortment,
    pairs: Pairs,
    shopper: Shopper,
    settings: PromotionRankSettings = DEFAULTS,
) -> Ranking:
    """The four phases. As published, a pair's score is Equation 10 for its product's type."""
    intent = read_intent(assortment, shopper, settings)
    expanded = expand_pool(intent.pool, assortment.co_purchases, intent.wanted, settings)
    by_type = np.zeros(assortment.type_count)
    by_type[expanded.types] = rank_scores(expanded, assortment.co_purchases, settings)
    if settings.as_published:
        factors, scores = None, by_type.take(pairs.types)
    else:
        factors = further_factors(assortment, pairs, shopper, intent, by_type, settings)
        scores = factors.context * factors.demand * factors.saving
    return Ranking(assortment, pairs, shopper, settings, intent, expanded, by_type, factors, scores)


def rank_plainly(assortment: Assortment, pairs: Pairs, cart: Ints) -> Ranking:
    """Best sellers first, for a trial's control group. The cart only rules out what is in it."""
    stranger = Shopper(assortment.popularity, bought=cart[:0], cart=cart[:0])
    scores = assortment.popularity.take(pairs.rows)
    ranking = rank(assortment, pairs, stranger)
    return replace(ranking, shopper=replace(stranger, cart=cart), factors=None, scores=scores)


def further_factors(
    assortment: Assortment,
    pairs: Pairs,
    shopper: Shopper,
    intent: Intent,
    by_type: Floats,
    settings: PromotionRankSettings,
) -> Factors:
    """Section 6: the household's demand and the depth of the saving."""
    context = (1 + by_type) ** settings.context_power
    context[intent.aisle_shares > 0] *= settings.aisle_factor
    demand = odds(shopper.chances.take(pairs.rows)) * intent.product_affinity.take(pairs.rows)

    # What is on the list and not in the cart yet will be bought, whatever the history says. An
    # offer can win the shopper from their usual brand, so shares count by their square roots.
    to_buy = np.zeros(assortment.type_count)
    to_buy[intent.pool.types] = intent.pool.relevance
    to_buy[intent.anchors] = 1
    to_buy[assortment.types[shopper.cart]] = 0
    [listed] = np.nonzero((to_buy > 0).take(pairs.types))
    types = pairs.types[listed]
    shares = intent.demand[pairs.rows[listed]] / (intent.type_demand[types] + np.finfo(float).tiny)
    demand[listed] = np.maximum(demand[listed], odds(to_buy[types] * np.sqrt(shares)))
    return Factors(context.take(pairs.types), demand, 1 + settings.saving_weight * pairs.depths)


def odds(chances: Floats) -> Floats:
    """Factors multiply odds, so that a near certainty stays ahead of a boosted guess."""
    return chances / np.maximum(1 - chances, LEAST_DOUBT)

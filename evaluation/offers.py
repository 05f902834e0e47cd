"""Whether the five offers beside half an order hold something of its other half."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from math import ceil

import numpy as np

from evaluation.holdout import Case, Holdout, TooLittleHistoryError
from evaluation.report import SERVED, Report, Scores
from recommender.arrays import Floats, Ints
from recommender.household import HouseholdFit, order_probabilities
from recommender.household.tables import largest
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.five import PLACES, choose_five
from recommender.promotionrank.inputs import Assortment, Pairs, Shopper, as_pool_types
from recommender.promotionrank.ranking import rank
from recommender.promotionrank.settings import DEFAULTS, PAPER, PromotionRankSettings

STRANGER = "larder_stranger"
MEASURES = ("hit_at_5", "new_share", "new_hits")
RIVALS = ("paper", "random", "category_match", "bestsellers", "household_only")
PROMOTED = 200
MIN_ORDER = 4
# A household's score is the mean of several draws, so that few households give steady figures.
TOTAL_DRAWS = 4000
MAX_DRAWS = 8


class Contest:
    """Every method, fitted on what came before the holdout's cutoff."""

    def __init__(self, holdout: Holdout, settings: PromotionRankSettings = DEFAULTS) -> None:
        past = holdout.past
        self.holdout, self.settings = holdout, settings
        self.sales = np.bincount(holdout.rows(past.product_ids), minlength=len(holdout.listings))
        types = as_pool_types(past.type_ids)
        self.assortment = Assortment.of(
            holdout.listings,
            order_probabilities(holdout.catalogue, None),
            CoPurchases.fit(past.household_ids, past.order_ids, types, past.product_ids, settings),
        )
        self.categories = np.array([each.category_id or 0 for each in holdout.listings])
        self._sold = np.flatnonzero(self.sales)

    def shopper(self, fit: HouseholdFit | None, cart: Ints) -> Shopper:
        chances = order_probabilities(self.holdout.catalogue, fit)
        return Shopper(chances, self.assortment.bought_by(fit), cart)

    def promote(self, rng: np.random.Generator, count: int = PROMOTED) -> Ints:
        """Rows drawn in proportion to sales, without replacement."""
        keys = self.sales[self._sold] / rng.exponential(size=len(self._sold))
        return self._sold[largest(keys, count)]

    def five(self, promoted: Ints, shopper: Shopper, settings: PromotionRankSettings) -> Ints:
        """The rows that the shop would show, if each had a promotion of the same depth."""
        pairs = Pairs.of(self.assortment, promoted, promoted, np.zeros(len(promoted)))
        ranking = rank(self.assortment, pairs, shopper, settings)
        return pairs.rows[choose_five(ranking, np.ones(len(promoted), np.bool_))]

    def shown(self, promoted: Ints, shopper: Shopper, rng: np.random.Generator) -> dict[str, Ints]:
        """Each method's five rows. None offers what is in the cart."""
        stranger = Shopper(self.assortment.popularity, shopper.bought[:0], shopper.cart)
        others = promoted[~np.isin(promoted, shopper.cart)]
        # The paper's baseline. Best sellers fill the places that the cart's categories leave.
        matches = np.isin(self.categories[others], self.categories[shopper.cart])
        by_category = others[np.lexsort((-self.sales[others], ~matches))]
        return {
            SERVED: self.five(promoted, shopper, self.settings),
            STRANGER: self.five(promoted, stranger, self.settings),
            "paper": self.five(promoted, stranger, PAPER),
            "random": rng.permutation(others)[:PLACES],
            "category_match": by_category[:PLACES],
            "bestsellers": _top(others, self.sales),
            "household_only": _top(others, shopper.chances),
        }

    def score(self, fits: Iterable[tuple[Case, HouseholdFit | None]], draws: int) -> Report:
        means: defaultdict[str, list[Floats]] = defaultdict(list)
        for case, fit in fits:
            if len(case.hidden_rows) >= MIN_ORDER:
                for method, measures in self._score_case(case, fit, draws).items():
                    means[method].append(np.mean(measures, axis=0))
        scores: dict[str, Scores] = {
            method: dict(zip(MEASURES, np.transpose(each), strict=True))
            for method, each in means.items()
        }
        return Report(scores, RIVALS, compared=["hit_at_5"])

    def _score_case(
        self, case: Case, fit: HouseholdFit | None, draws: int
    ) -> dict[str, list[list[float]]]:
        rng = np.random.default_rng([case.household_id, self.holdout.cutoff.toordinal()])
        bought = set(self.holdout.rows(case.past.product_ids).tolist())
        household = self.shopper(fit, case.hidden_rows[:0])
        measures = defaultdict(list)
        for _ in range(draws):
            cart, rest = np.split(rng.permutation(case.hidden_rows), [len(case.hidden_rows) // 2])
            shown = self.shown(self.promote(rng), replace(household, cart=cart), rng)
            for method, rows in shown.items():
                hits, new = {*rows.tolist()} & {*rest.tolist()}, {*rows.tolist()} - bought
                measures[method].append([bool(hits), len(new) / PLACES, len(hits & new)])
        return measures


def draws_for(holdout: Holdout) -> int:
    households = sum(len(case.hidden_rows) >= MIN_ORDER for case in holdout.cases)
    if not households:
        raise TooLittleHistoryError(
            f"No household's first order from {holdout.cutoff} on has {MIN_ORDER} products or "
            "more, so there is nothing to score. Choose another --cutoff."
        )
    return min(MAX_DRAWS, ceil(TOTAL_DRAWS / households))


def evaluate(holdout: Holdout) -> Report:
    draws = draws_for(holdout)
    report = Contest(holdout).score(holdout.fits(), draws)
    orders = np.size(report.scores[SERVED]["hit_at_5"])
    notes = [
        *key_comparisons(report),
        f"{orders:,} orders of {MIN_ORDER} products or more, with {draws} draws each.",
        "new_hits is how many of the five were both new to the household and bought.",
        f"{STRANGER} knows only the cart, as do paper, category_match and bestsellers.",
        "Their shop-wide counts include the household's earlier orders, which flatters them.",
    ]
    return replace(report, notes=notes)


def key_comparisons(report: Report) -> list[str]:
    return [
        str(report.compare("hit_at_5", SERVED, "bestsellers")),
        str(report.compare("new_hits", SERVED, "household_only")),
        str(report.compare("hit_at_5", STRANGER, "bestsellers")),
    ]


def _top(rows: Ints, merits: Floats | Ints) -> Ints:
    return rows[largest(merits[rows].astype(np.float64), PLACES)]

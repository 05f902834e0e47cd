"""What it costs to find each hidden purchase, in Larder's tree and in its rivals."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from evaluation.holdout import Holdout, TooLittleHistoryError
from evaluation.report import SERVED, Report
from navigation.tree import (
    LARDER,
    PAPER,
    Baseline,
    Edition,
    Facets,
    Path,
    Route,
    Selection,
    Step,
    Tree,
    route_to,
    select,
)
from navigation.tree.greedy import by_demand
from recommender.arrays import Floats, Ints
from recommender.household import household_demand

RIVALS = ("paper", "population", "aisles_az", "aisles_popular")


class CategoryTree:
    """An ordinary shop: the grocer's categories down to a leaf, with best sellers first there."""

    def __init__(self, facets: Facets, sales: Floats, *, alphabetical: bool) -> None:
        self.facets, self.sales, self.alphabetical = facets, sales, alphabetical
        self._page = cache(self._make_page)

    def route_to(self, row: int) -> Route:
        steps: list[Step] = []
        path: Path = ()
        while True:
            selection, order, places = self._page(path)
            place = int(places[np.searchsorted(selection.rows, row)])
            steps.append(Step(path, place, place // LARDER.costs.page_size))
            if order is None:
                return Route(steps, LARDER.costs)
            path = selection.categories.path(order[place])

    def _make_page(self, path: Path) -> tuple[Selection, Ints | None, Ints]:
        """With its branches in order, or None for a leaf, and each product's place on it."""
        selection = select(self.facets, path)
        split, sales = selection.categories, self.sales[selection.rows]
        if not split.is_choice:
            return selection, None, np.argsort(by_demand(sales))
        order = split.alphabetical if self.alphabetical else by_demand(split.totals(sales))
        return selection, order, split.first_places(order)


def evaluate(holdout: Holdout) -> Report:
    """Means over households, with an empty cart. Products that are off sale now are left out."""
    facets = Facets().overlay(dict(enumerate(holdout.listings)))
    population = household_demand(holdout.catalogue, None)
    baseline = Baseline(holdout.product_ids, holdout.type_ids, population)
    shared = Tree(facets, population, plan=Edition.shared(facets, baseline).plan)
    for_everyone: dict[str, Callable[[int], Route]] = {
        "population": cache(partial(route_to, shared)),
        "aisles_az": CategoryTree(facets, population, alphabetical=True).route_to,
        "aisles_popular": CategoryTree(facets, population, alphabetical=False).route_to,
    }

    scores: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for case, fit in holdout.fits():
        hidden = case.hidden_rows[facets.on_sale[case.hidden_rows]].tolist()
        if not hidden:
            continue
        demand = household_demand(holdout.catalogue, fit)
        edition = Edition.build(facets, baseline, demand)
        served = Tree(facets, edition.taste.demand(baseline), plan=edition.plan)
        own = {SERVED: served, "paper": Tree(facets, demand, PAPER)}
        walkers = {name: partial(route_to, tree) for name, tree in own.items()} | for_everyone
        for method, walk in walkers.items():
            routes = [walk(row) for row in hidden]
            scores[method]["cost"].append(np.mean([route.cost for route in routes], dtype=float))
            scores[method]["clicks"].append(np.mean([r.clicks for r in routes], dtype=float))
        bits = -np.log2(demand[hidden] / demand[facets.on_sale].sum())
        scores["bound"]["cost"].append(bits.mean() / LARDER.costs.capacity)
    if not scores:
        raise TooLittleHistoryError(
            f"Nothing that was ordered from {holdout.cutoff} on is on sale."
        )

    means = {method: np.mean(each["cost"]) for method, each in scores.items()}
    return Report(
        scores={
            method: {measure: np.array(values) for measure, values in each.items()}
            for method, each in scores.items()
        },
        rivals=RIVALS,
        compared=["cost"],
        lower_is_better=["cost", "clicks"],
        notes=[f"{name} costs {means[name] / means[SERVED]:.2f} x {SERVED}" for name in RIVALS],
    )

"""Narrowing a node by what its products are like, without leaving it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from navigation.tree.attributes import KINDS, name_in_paths
from navigation.tree.greedy import by_demand, likeliest
from navigation.tree.paths import Constraint
from navigation.tree.selection import Selection
from recommender.arrays import Mask

MAX_ATTRIBUTES = 8
MAX_VALUES = 30


class Option(NamedTuple):
    label: str
    # As in a path: "label:organic".
    step: str
    size: int


class Filter(NamedTuple):
    attribute: str
    title: str
    options: list[Option]


def filters_of(selection: Selection, chosen: Collection[Constraint] = ()) -> list[Filter]:
    """The commonest attributes, with their commonest values and the chosen ones, A-Z."""
    table, counts = selection.facets.columns, selection.counts
    telling = np.where(counts < len(selection.rows), counts, 0).astype(np.float64)
    names = list(table.attributes)
    coverage = np.bincount(table.attribute_of, telling, len(names)).astype(np.float64)
    filters: list[Filter] = []
    for number in by_demand(coverage)[: np.count_nonzero(coverage)].tolist():
        name = names[number]
        if name_in_paths(name) in KINDS or len(filters) == MAX_ATTRIBUTES:
            continue
        columns = np.flatnonzero(table.attribute_of == number)
        shown = {*columns[likeliest(telling[columns], MAX_VALUES)].tolist()}
        if values := {step.value for step in chosen if step.attribute == name}:
            shown |= {each for each in columns.tolist() if table.facets[each].value in values}
        options = [
            Option(
                table.facets[each].label, f"{name}:{table.facets[each].value}", int(counts[each])
            )
            for each in sorted(shown)
        ]
        filters.append(Filter(name, table.facets[columns[0]].title, options))
    return filters


def meeting(selection: Selection, constraints: Collection[Constraint]) -> Mask:
    """Which products (n,) meet them all."""
    met = np.zeros(len(selection.rows), np.int64)
    for attribute, value in constraints:
        split = selection.split(attribute)
        if value in split.by_value:
            met[split.members(split.by_value[value])] += 1
    kept: Mask = met == len(constraints)
    return kept

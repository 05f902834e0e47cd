"""What it costs a shopper to use a page, and the least that any tree can cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize, special

from recommender.arrays import Floats, Ints


@dataclass(frozen=True)
class CostModel:
    """Section 3 of the paper, with paging. Positions count from 0 and run on across pages."""

    read: float = 1.0
    follow: float = 3.0
    page_size: int = 24

    def __post_init__(self) -> None:
        if not (self.read > 0 and self.follow >= 0 and self.page_size >= 1):
            raise ValueError("Costs need read > 0, follow >= 0 and page_size >= 1.")

    def clicks(self, positions: Ints) -> Ints:
        """One for each page turned, and one for the option itself."""
        return positions // self.page_size + 1

    def of_options(self, positions: Ints) -> Floats:
        """Reading down to each option, and following it."""
        return (positions + 1) * float(self.read) + self.clicks(positions) * float(self.follow)

    @cached_property
    def capacity(self) -> float:
        """Bits a unit of cost: the c that solves sum_k 2^(-c (k read + follow)) = 1, k from 1."""
        # The series is geometric in x = 2^(-c read), and sums to 1 where x^power + x = 1.
        power = 1 + self.follow / self.read
        root = optimize.brentq(lambda x: x**power + x - 1, 0, 1)
        return float(-np.log2(root) / self.read)

    def bound(self, demand: Floats) -> float:
        """Entropy over capacity, which no tree over products with this demand (n,) can beat."""
        return float(special.entr(demand / demand.sum()).sum() / np.log(2) / self.capacity)

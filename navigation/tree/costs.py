"""What it costs a shopper to use a page, and the least that any tree can cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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

    def of_options(self, positions: Ints) -> Floats:
        """Reading down to each option, turning pages on the way, and following it."""
        clicks = positions // self.page_size + 1
        return (positions + 1) * float(self.read) + clicks * float(self.follow)

    @cached_property
    def capacity(self) -> float:
        """Bits a unit of cost: the c that solves sum_k 2^(-c (k read + follow)) = 1, k from 1."""
        # The series is geometric in x = 2^(-c read), and sums to 1 where x^power + x = 1.
        # That is convex, so Newton's method falls from 1 straight to the root.
        power, root = 1 + self.follow / self.read, 1.0
        while (step := (root**power + root - 1) / (power * root ** (power - 1) + 1)) > 1e-14:
            root -= step
        return float(-np.log2(root) / self.read)

    def bound(self, demand: Floats) -> float:
        """Entropy over capacity, which no tree over products with this demand (n,) can beat."""
        shares = demand[demand > 0] / demand.sum()
        return float(-shares @ np.log2(shares) / self.capacity)

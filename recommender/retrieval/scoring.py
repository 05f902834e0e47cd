"""Equations 1 to 3."""

from typing import TypeVar

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.retrieval.settings import DEFAULTS, RetrievalSettings

Counts = TypeVar("Counts", float, Floats)


def purchase_prior(purchases: Floats | Ints, settings: RetrievalSettings = DEFAULTS) -> Floats:
    """Equation 1's log p(z), a multinomial with a Dirichlet prior. Both arrays are (rows,)."""
    if not np.all(purchases >= 0):
        raise ValueError("Purchase counts must be zero or more.")
    smoothed = purchases.astype(np.float64) + settings.pseudo_purchases
    return np.log(smoothed / float(smoothed.sum()))


def with_category(in_names: Counts, in_categories: Counts, settings: RetrievalSettings) -> Counts:
    """Equation 3, which has one form for term frequencies and for document frequencies."""
    return settings.category_weight * in_categories + in_names


def bm25(
    frequencies: Floats,
    lengths: Floats,
    documents: float,
    products: int,
    settings: RetrievalSettings,
) -> Floats:
    """One word's term of Equation 2, from f' and L (both (matches,)), n' and N.

    Capping n' at N and adding 1 to the odds keep a common word from counting against a product.
    """
    documents = min(documents, products)
    idf: float = np.log1p((products - documents + 0.5) / (documents + 0.5))
    k1, b = settings.k1, settings.b
    return idf * (k1 + 1) * frequencies / (frequencies + k1 * (1 - b + b * lengths))

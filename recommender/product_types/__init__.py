"""What kind of thing each product is, from the catalogue alone (docs/methods/product-types.md)."""

from recommender.product_types.mining import mine_types
from recommender.product_types.reading import head_of

__all__ = ["head_of", "mine_types"]

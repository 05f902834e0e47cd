"""What search and browsing know of a product. Price and stock are never kept here."""

from dataclasses import dataclass
from typing import NamedTuple


class Facts(NamedTuple):
    """What the grocer has stated of a product. A category has only the first two."""

    holds: tuple[str, ...] = ()
    sensitive: str = ""
    contains: tuple[str, ...] = ()
    may_contain: tuple[str, ...] = ()
    allergens_complete: bool = False
    age_restricted: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    id: int
    name: str
    sku: str = ""
    brand: str = ""
    size: str = ""
    # Names from the department down to the leaf; empty for a product with no category.
    category: tuple[str, ...] = ()
    # Substitutes share a type. It is a `ProductType`'s id, or 0 without one.
    type_id: int = 0
    type_name: str = ""
    labels: tuple[str, ...] = ()
    # The grocer's own (name, value) pairs.
    attributes: tuple[tuple[str, str], ...] = ()
    on_sale: bool = True
    # What promotions are scoped by.
    brand_id: int | None = None
    category_id: int | None = None
    barcode: str = ""
    facts: Facts = Facts()  # noqa: RUF009
    # One for each of `category`.
    category_facts: tuple[Facts, ...] = ()

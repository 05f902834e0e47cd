"""The `allergens` cell: `milk, soy, may contain tree nuts, sesame`, `none` or `unknown`."""

import re

from shop.catalogue.allergens import Allergen, Declaration
from shop.imports import cells

_allergen = cells.choice(
    {allergen.value: allergen.value for allergen in Allergen}
    | {"egg": "eggs", "peanut": "peanuts", "soya": "soy", "sulfites": "sulphites"}
    | {"nuts": "tree_nuts", "wheat": "gluten", "mollusks": "molluscs"}
)


def declaration(cell: str) -> Declaration:
    """A list is the whole declaration, as on a label, unless `unknown` is among its words."""
    certain, *possible = re.split(r"may[ _]contain:?", cell.lower())
    contains = set(cells.items(re.sub(r"^contains:?", "", certain).replace(".", ",")))
    may_contain = set(cells.items(",".join(possible).replace(".", ",")))
    words = {"none", "unknown"}
    return Declaration(
        contains=sorted(set(map(_allergen, contains - words))),
        may_contain=sorted(set(map(_allergen, may_contain - words))),
        complete=bool(contains | may_contain) and "unknown" not in contains | may_contain,
    )

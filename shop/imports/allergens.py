"""The `allergens` cell: `milk, soy; may contain sesame`, `none` or `unknown`.

A complete declaration tells shoppers that a product is free from all that it leaves out, so
whatever is unclear is refused or read as incomplete.
"""

import re

from django.utils.translation import gettext as _

from shop.catalogue.allergens import Allergen, Declaration
from shop.imports.reading import cells

NONE, UNKNOWN = "none", "unknown"
# An unread column of such a name would hold allergens that the declaration then denies.
RELATED_COLUMN = re.compile(r"allerg|contain(?!er)|traces?(?![a-z])")

_meanings = cells.choice(
    {word: [word] for word in (*Allergen.values, NONE, UNKNOWN)}
    | {"egg": ["eggs"], "peanut": ["peanuts"], "dairy": ["milk"], "wheat": ["gluten"]}
    | {"soya": ["soy"], "sulfites": ["sulphites"], "mollusks": ["molluscs"]}
    | {"nuts": ["tree_nuts", "peanuts"], "shellfish": ["crustaceans", "molluscs"]}
)


def declaration(cell: str) -> Declaration:
    certain, *possible = re.split(r"may[\s_]+contain:?(?:\s*traces of)?", cell.lower())
    contains = _words(re.sub(r"^contains:?", "", certain))
    traces = [_words(part) for part in possible]
    may_contain = set[str]().union(*traces)
    if not all(traces) or not (contains or traces) or NONE in may_contain:
        raise ValueError(
            _("%(cell)r is unclear; name allergens, or write %(none)s or %(unknown)s")
            % {"cell": cell[:60], "none": NONE, "unknown": UNKNOWN}
        )
    if NONE in contains and len(contains) > 1:
        raise ValueError(
            _("%(cell)r says both %(none)s and more than that") % {"cell": cell[:60], "none": NONE}
        )
    return Declaration(
        contains=sorted(contains - {NONE, UNKNOWN}),
        may_contain=sorted(may_contain - {UNKNOWN}),
        # Traces alone do not say what the product is made of.
        complete=bool(contains) and UNKNOWN not in contains | may_contain,
    )


def declaration_cell(declared: Declaration) -> str:
    contains = [*declared.contains] if declared.complete else [*declared.contains, UNKNOWN]
    traces = f"; may contain {', '.join(declared.may_contain)}" if declared.may_contain else ""
    return (", ".join(contains) or NONE) + traces


def _words(text: str) -> set[str]:
    listed = cells.items(re.sub(r"[./&]|\band\b", ",", text))
    return {word for item in listed for word in _meanings(item)}

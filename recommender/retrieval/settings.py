from dataclasses import dataclass


@dataclass(frozen=True)
class RetrievalSettings:
    # One of Snowball's stemmers, by name.
    language: str = "english"
    # Whether a pint is the American one.
    us_units: bool = False

    # Equation 1's lambda: how much BM25 counts against the purchase prior.
    text_weight: float = 0.25
    # The Dirichlet prior: purchases credited to every product.
    pseudo_purchases: float = 1.0
    # Equation 2. The paper's v and gamma are both k1.
    k1: float = 1.2
    b: float = 0.75
    # Equation 3's d.
    category_weight: float = 2.0

    # Letters that a word needs before it is corrected by one edit, and by two.
    letters_for_one_edit: int = 3
    letters_for_two_edits: int = 6
    # Correcting is the slow part of a search, so only this many words of a query are tried.
    max_corrections: int = 3

    # False leaves the paper's method: no word lists, and none of the terms below.
    understands: bool = True
    # These are added to Equation 1, so each is the log of a factor on the prior.
    # What a word of the query costs at each presence, from absent to in the name.
    presence_costs: tuple[float, ...] = (9.0, 2.5, 2.0, 0.25, 0.0)
    # The part of that which a mere preference costs: "large", "ripe".
    preference_share: float = 0.2
    # For a product of the kind asked for, by its name and by its type.
    kind_by_name: float = 2.0
    kind_by_type: float = 3.0
    # For a kind that ends in or has the noun asked for: orange juice for "juice".
    related_kind: float = 2.0
    # Against each flavour or speciality that was not asked for, and for how many at most.
    unasked_extra: float = 1.0
    max_extras: int = 2
    # Against frozen, canned or dried goods, unless asked for.
    unasked_form: float = 1.0
    same_size: float = 2.0
    # For a household's own product, where it fits the query in full.
    usual: float = 3.0


DEFAULTS = RetrievalSettings()
PAPER = RetrievalSettings(text_weight=2.0, understands=False)

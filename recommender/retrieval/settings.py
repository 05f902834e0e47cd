from dataclasses import dataclass


@dataclass(frozen=True)
class RetrievalSettings:
    # One of Snowball's stemmers, by name or ISO 639 code.
    language: str = "english"
    # Equation 1's lambda: how much the words count against the purchase prior.
    text_weight: float = 2.0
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


DEFAULTS = RetrievalSettings()

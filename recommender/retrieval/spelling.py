"""The words that a misspelt one may have been meant for."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommender.retrieval.settings import RetrievalSettings


def near_words(word: str, vocabulary: Sequence[str], settings: RetrievalSettings) -> list[str]:
    """The words one edit away or, failing those, two; in alphabetical order.

    Swapping two neighbouring letters is one edit. Two edits must keep the first letter, or a shop
    with no diapers would offer capers.
    """
    if not word.isalpha() or len(word) < settings.letters_for_one_edit:
        return []
    reach = 2 if len(word) >= settings.letters_for_two_edits else 1
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=reach, limit=None)
    one_edit = {near for near, distance, _ in found if distance == 1}
    return sorted(one_edit or {near for near, _, _ in found if near[0] == word[0]})

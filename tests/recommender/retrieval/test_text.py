import pytest

from recommender.retrieval.text import stems, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Crème Fraîche", "creme fraiche"),
        ("Ben & Jerry's™ SMØR", "ben jerrys smor"),
        ("2 % Reduced-Fat", "2% reduced fat"),
        ("7UP", "7up"),
    ],
)
def test_words_lose_case_accents_and_punctuation(text, expected):
    assert words(text) == expected.split()


def test_the_language_chooses_the_stemmer():
    assert stems("Tomaten", "german") == ("tomat",)
    assert stems("tomaten tomatoes", "english") == ("tomaten", "tomato")

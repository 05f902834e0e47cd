import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navigation.tree import MAX_DEPTH, Constraint, UnknownPathError, path_to_url, url_to_path
from navigation.tree.paths import REMAINDER, slug


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dairy & eggs", "dairy-and-eggs"),
        ("Gluten-free", "gluten-free"),
        (" gluten  FREE ", "gluten-free"),
        ("Ben's", "bens"),
        ("1.5 L", "1.5-l"),
        ("Молоко", "молоко"),
        ("牛乳", "牛乳"),
    ],
)
def test_slugs_are_readable(text, expected):
    assert slug(text) == expected


def test_different_values_that_look_alike_get_different_slugs():
    texts = ["1/2 l", "1 2 l", "1.2 l", "1,2 l", "2", "2%", "-2", "!", "?", "दाल", "दिल", "_none"]
    texts += ["none", "x" * 70 + "a", "x" * 70 + "b"]
    assert len({slug(text) for text in texts} - {REMAINDER}) == len(texts)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text(), st.text()), max_size=3))
def test_any_text_survives_the_trip_through_a_url(pairs):
    path = tuple(Constraint(slug(name), slug(value)) for name, value in pairs)
    assert url_to_path(path_to_url(path)) == path


def test_a_trailing_slash_is_ignored():
    assert url_to_path("category:dairy/brand:acme/") == (("category", "dairy"), ("brand", "acme"))


@pytest.mark.parametrize(
    "url", ["dairy", "brand:", ":acme", "a:b//c:d", "a:b:c", "a:b c", "a:b/" * (MAX_DEPTH + 1)]
)
def test_a_malformed_or_overlong_url_is_refused(url):
    with pytest.raises(UnknownPathError):
        url_to_path(url)

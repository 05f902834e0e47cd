"""Any text is read or refused. Files have theirs in tests/shop/imports/reading/test_fuzz.py."""

from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from navigation.tree.paths import UnknownPathError, path_to_url, url_to_path
from recommender.retrieval.lists import MAX_ENTRIES, split_list
from recommender.retrieval.packs import Pack, cover
from recommender.retrieval.text import TooLongError
from shop.catalogue.sizes import UNIT_SPELLINGS, multipack, parse_size

NUMBERS = ["0", "1", "2", "12", "999999", "0.0", ".5", "1,000", "1/2", "0/1", "1/0", "½", "²", "٣"]
SIGNS = [*" ,.;:/-()[]x*%&#\n\t", "\N{MULTIPLICATION SIGN}", "\N{FRACTION SLASH}", "\0", "🥛"]
WORDS = ["a", "six", "half", "half a", "couple", "of", "to", "or", "qty", "milk", "eggs", "roll"]
CONTAINERS = ["tin", "tins", "box", "pack", "bottle", "slice", "loaves", "sack", "large"]
# Patterns that ignore case take these for i, s and k. `str.lower` does not.
LOOKALIKES = {
    "i": ["\N{LATIN SMALL LETTER DOTLESS I}", "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"],
    "s": ["\N{LATIN SMALL LETTER LONG S}"],
    "k": ["\N{KELVIN SIGN}"],
}

known = [*WORDS, *CONTAINERS, *sorted(UNIT_SPELLINGS)]
odd = [w.replace(a, b) for w in known for a, bs in LOOKALIKES.items() if a in w for b in bs]
pieces = st.one_of(
    *map(st.sampled_from, (NUMBERS, SIGNS, WORDS, CONTAINERS, known, odd)), st.text(max_size=3)
)
spaced = st.tuples(pieces, st.sampled_from([" ", ""])).map("".join)
muddles = st.lists(spaced, max_size=8).map("".join)
sizes = muddles | st.tuples(*map(st.sampled_from, (NUMBERS, SIGNS, NUMBERS, known))).map("".join)


@given(st.lists(muddles, max_size=3).map("\n".join), sizes)
@example("2 t\N{LATIN SMALL LETTER DOTLESS I}ns of beans", "")
@example("S\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}X EGGS", "")
def test_any_list_is_refused_or_asks_for_at_least_one_of_each_entry(text, size):
    with suppress(TooLongError):
        entries = split_list(text)
        assert len(entries) <= MAX_ENTRIES
        assert all(cover(entry, Pack("Eggs", size)).quantity >= 1 for entry in entries)


@given(sizes, st.booleans())
def test_any_size_is_unknown_or_more_than_nothing(text, us):
    size = parse_size(text, us=us)
    assert size is None or size.amount > 0
    assert (multipack(text) or 0) >= 0


@given(st.lists(pieces | st.sampled_from(":/"), max_size=30).map("".join))
def test_any_address_is_unknown_or_is_a_path_that_gives_it_back(url):
    with suppress(UnknownPathError):
        assert path_to_url(url_to_path(url)) == url.strip("/")

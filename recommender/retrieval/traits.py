"""What a product is, beyond the words of its name."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from recommender.product_types.lexicon import Role
from recommender.product_types.reading import ends_vaguely, parse
from recommender.product_types.tokens import key, keys
from recommender.retrieval.amounts import read_amount
from recommender.retrieval.text import stem, stems, words
from recommender.retrieval.wording import Wording
from shop.catalogue.listing import Listing
from shop.catalogue.sizes import Size, parse_size


class Aspect(IntEnum):
    # Its head, by its name and by its type, and each word of either.
    NAME_KIND = auto()
    TYPE_KIND = auto()
    HEAD_WORD = auto()
    # Stems that go without saying: "cheese" of "Sharp Cheddar", its labels and its type.
    IMPLIED = auto()
    # Its flavours and specialities.
    EXTRA = auto()
    # Frozen, canned, dried.
    FORM = auto()
    SIZE = auto()
    BRAND_WORD = auto()
    # Its type, head or brand, as suggested while typing.
    PHRASE = auto()


Trait = tuple[Aspect, str]


@dataclass(frozen=True, slots=True)
class Head:
    """What a name, a type or a query says that the thing is."""

    # The same for all the names of one kind of goods; empty if the text names nothing.
    kind: str = ""
    words: tuple[str, ...] = ()
    # The word lists' names for the kind, if they have it.
    labels: tuple[str, ...] = ()
    is_fresh: bool = False
    # Words for the other goods that it mentions: "strawberry" in "Strawberry yogurt".
    others: tuple[str, ...] = ()


def read_head(text: str, wording: Wording, brand: str = "") -> Head:
    parsed = parse(text, brand, wording.lexicon)
    spans = [parsed.keys[mention.start : mention.stop] for mention in parsed.mentions]
    if spans and not ends_vaguely(parsed, wording.lexicon):
        kind = parsed.mentions[0].kind
        others = (
            span[-1]
            for span, mention in zip(spans, parsed.mentions, strict=True)
            if mention.kind is not kind
        )
        return Head(kind.labels[0], spans[0], kind.labels, kind.role is Role.FRESH, tuple(others))
    if parsed.noun is None:
        return Head()
    noun = parsed.keys[parsed.noun]
    return Head(stem(noun, wording.language), (noun,), others=tuple(span[-1] for span in spans))


def size_key(size: Size) -> str:
    return f"{float(size.amount):.2g} {size.measure}"


def traits_of(listing: Listing, name: list[str], wording: Wording, *, us: bool) -> list[Trait]:
    """`name` is the words of its name and brand."""
    head = read_head(listing.name, wording, listing.brand)
    name_keys = set(map(key, name))
    special = (name_keys & wording.specialities).difference(head.words)
    traits = {
        (Aspect.NAME_KIND, head.kind),
        *((Aspect.HEAD_WORD, word) for word in head.words),
        *((Aspect.EXTRA, word) for word in (*head.others, *special)),
        *((Aspect.FORM, form) for form in wording.lexicon.states if form.lower() in name_keys),
        *_named_traits(head.labels, listing.labels, listing.brand, wording),
        *_shelf_traits(listing.category, listing.type_name, wording),
    }
    if size := _size(listing, us=us):
        traits.add((Aspect.SIZE, size_key(size)))
    return list(traits)


@lru_cache(maxsize=4096)
def _named_traits(
    kind: tuple[str, ...], labels: tuple[str, ...], brand: str, wording: Wording
) -> list[Trait]:
    return [
        *((Aspect.IMPLIED, word) for word in stems(" ".join(kind + labels), wording.language)),
        *((Aspect.BRAND_WORD, word) for word in words(brand)),
        *((Aspect.PHRASE, phrase.lower()) for phrase in (*kind[:1], brand) if phrase),
    ]


@lru_cache(maxsize=4096)
def _shelf_traits(category: tuple[str, ...], type_name: str, wording: Wording) -> list[Trait]:
    return list(_read_shelf(category, type_name, wording))


def _read_shelf(category: tuple[str, ...], type_name: str, wording: Wording) -> Iterator[Trait]:
    """Until it has a type, its category stands in."""
    head = read_head(type_name or " ".join(category[-1:]), wording)
    yield Aspect.TYPE_KIND, head.kind
    # The type of what is left over in an aisle is named after the aisle, and says no more.
    if type_name and not type_name.startswith("Other "):
        yield from ((Aspect.HEAD_WORD, word) for word in head.words)
        yield from ((Aspect.IMPLIED, word) for word in stems(type_name, wording.language))
        yield Aspect.PHRASE, type_name.lower()
    path = set(keys(" ".join(category)))
    yield from ((Aspect.EXTRA, word) for word in path & wording.specialities)
    for form, signs in wording.lexicon.states.items():
        if signs & path:
            yield Aspect.FORM, form


def _size(listing: Listing, *, us: bool) -> Size | None:
    if listing.size:
        return parse_size(listing.size, us=us)
    if any(map(str.isdigit, listing.name)) and (amount := read_amount(listing.name, us=us)[0]):
        return amount.total
    return None

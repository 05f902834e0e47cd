"""From listings to the label of each one's type."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from recommender.product_types.aisles import Aisle
from recommender.product_types.lexicon import Kind, Lexicon, Role, lexicon_for
from recommender.product_types.nouns import Nouns
from recommender.product_types.reading import Parse, parse
from recommender.product_types.settings import SETTINGS
from recommender.product_types.tokens import keys
from shop.catalogue.casing import capitalised, in_sentence, sentence_case
from shop.catalogue.listing import Listing

Path = tuple[str, ...]
Name = tuple[str, str]  # with its brand


def mine_types(listings: Sequence[Listing], language: str = "english") -> list[str]:
    """The label of each listing's type. Equal labels are one type, in whichever categories.

    The label is empty for a product that has neither a category nor a readable name.
    """
    lexicon = lexicon_for(language)
    paths = {path: _telling(path, lexicon) for path in {listing.category for listing in listings}}
    shelves: defaultdict[Path, dict[Name, Parse]] = defaultdict(dict)
    for listing in listings:
        name = listing.name, listing.brand
        shelves[paths[listing.category]][name] = parse(*name, lexicon)
    sizes = Counter(paths[listing.category] for listing in listings)
    mined = _mine(shelves, lexicon)
    narrow = _narrow_leaves(mined, sizes, lexicon)

    labels: dict[Path, dict[Name, str]] = {}
    for path, title in _titles(shelves).items():
        if path in narrow:
            labels[path] = dict.fromkeys(mined[path], title)
        else:
            remainder = _remainder(title)
            labels[path] = {name: label or remainder for name, label in mined[path].items()}
    return [labels[paths[listing.category]][listing.name, listing.brand] for listing in listings]


def _telling(path: Path, lexicon: Lexicon) -> Path:
    """The path without a last "Other" or "Uncategorized"."""
    while path and lexicon.catch_alls.issuperset(keys(path[-1])):
        path = path[:-1]
    return path


def _mine(
    shelves: Mapping[Path, Mapping[Name, Parse]], lexicon: Lexicon
) -> dict[Path, dict[Name, str | None]]:
    """What each name says, read among the others of its category."""
    heads = []
    for path, names in shelves.items():
        aisle = Aisle(path, list(names.values()), lexicon)
        heads += [(aisle, name, parsed, aisle.head(parsed)) for name, parsed in names.items()]
    spellings = Counter(head.spelling for *_, head in heads if head)
    nouns = Nouns(
        [parsed for _, _, parsed, _ in heads],
        [parsed for aisle, _, parsed, head in heads if not (head or aisle.implied)],
        lexicon,
    )
    mined: dict[Path, dict[Name, str | None]] = {path: {} for path in shelves}
    for aisle, name, parsed, head in heads:
        kind = head.kind if head else aisle.implied
        label = _label(kind, parsed, aisle, spellings) if kind else nouns.label(parsed)
        mined[aisle.path][name] = label
    return mined


def _label(kind: Kind, name: Parse, aisle: Aisle, spellings: Counter[str | None]) -> str:
    label = max(kind.labels, key=spellings.__getitem__)
    if variety := _variety(kind, name):
        label = capitalised(variety.format(in_sentence(label)))
    if kind.role is Role.FRESH and (state := aisle.state(name)):
        label = f"{state} {in_sentence(label)}"
    return label


def _variety(kind: Kind, name: Parse) -> str:
    if kind.varieties:
        text = f" {' '.join(name.keys)} "
        for variety, phrases in kind.varieties:
            for phrase in phrases:
                if phrase in text:
                    return variety
    return ""


def _narrow_leaves(
    mined: Mapping[Path, Mapping[Name, str | None]], sizes: Counter[Path], lexicon: Lexicon
) -> set[Path]:
    """The categories that are one type already."""
    names = {path: len({name for name, _ in mined[path]}) for path in mined if path}
    small = {path for path in names if names[path] <= SETTINGS.narrow_names}
    repetitive = {
        path for path in small if names[path] <= min(SETTINGS.repeated_names, sizes[path] / 2)
    }
    # Where most products only repeat their leaf's few names, the leaves are the grocer's types.
    if 2 * sum(sizes[path] for path in repetitive) > sizes.total():
        return small
    return repetitive | {path for path in small if _is_one_kind(path, mined[path], lexicon)}


def _is_one_kind(path: Path, mined: Mapping[Name, str | None], lexicon: Lexicon) -> bool:
    leaf = parse(path[-1], "", lexicon)
    labels = set(mined.values()) - {None}
    names_one_kind = any(m.stop == len(leaf.keys) for m in leaf.mentions) and "and" not in leaf.keys
    # "Shredded cheese" has chosen its variety; "Milk" still holds whole milk and oat milk.
    return not labels or (names_one_kind and (len(leaf.keys) > 1 or len(labels) == 1))


def _titles(paths: Collection[Path]) -> dict[Path, str]:
    """Each leaf's name, with as much of what is above it as tells it from its namesakes."""
    endings = {
        path: [" > ".join(path[-depth:]).casefold() for depth in range(1, len(path) + 1)]
        for path in paths
    }
    uses = Counter(chain.from_iterable(endings.values()))
    titles = {}
    for path in paths:
        depth = 1 + sum(uses[ending] > 1 for ending in endings[path])
        *above, leaf = [sentence_case(name) for name in path[-depth:]] or [""]
        titles[path] = f"{leaf} ({', '.join(above)})" if above else leaf
    return titles


def _remainder(title: str) -> str:
    """The type of a broad category's unreadable names."""
    if not title or title.startswith("Other "):
        return title
    return f"Other {in_sentence(title)}"

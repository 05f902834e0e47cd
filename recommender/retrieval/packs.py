"""How much of a product covers what an entry asks for."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from recommender.product_types.tokens import key
from recommender.retrieval.amounts import Amount, Counted
from recommender.retrieval.lists import Entry
from recommender.retrieval.text import words
from shop.catalogue.sizes import Measure, Size, multipack, parse_size

# Labels round: 450 g is a pound.
ENOUGH = Fraction(98, 100)
# "Eggs x2" is two boxes, and "eggs x12" is one.
MOST_PACKS_BY_TIMES = 5


@dataclass(frozen=True)
class Pack:
    """How a product is sold."""

    name: str
    size: str = ""
    # For weighed goods, the grams that one tap adds; else 0.
    grams: int = 0


@dataclass(frozen=True)
class Cover:
    # Packs, or grams of weighed goods.
    quantity: int
    # False if the amount could not be converted, and one pack stands in for it.
    converted: bool = True


def cover(entry: Entry, pack: Pack, *, us: bool = False) -> Cover:
    if not entry.amounts:
        return Cover(pack.grams or 1)
    size = parse_size(pack.size, us=us)
    parts = [_cover(amount, entry, pack, size) for amount in entry.amounts]
    return Cover(sum(part.quantity for part in parts), all(part.converted for part in parts))


def _cover(amount: Amount, entry: Entry, pack: Pack, size: Size | None) -> Cover:
    step = pack.grams or 1
    if total := amount.total:
        if pack.grams and total.measure is Measure.GRAMS:
            return Cover(max(1, round(total.amount)))
        if held := _held(pack, size, total.measure):
            return Cover(ceil(total.amount * ENOUGH / held))
        return Cover(amount.count * step, converted=False)
    if amount.counted is Counted.PORTIONS:
        return Cover(step, converted=False)
    if amount.count == 1 or _number_is_in_the_name(amount, entry, pack):
        return Cover(step)
    if amount.counted is Counted.SINGLES or _counts_pieces(amount, entry, pack):
        if held := _held(pack, size, Measure.PIECES):
            return Cover(ceil(amount.count / held))
        if amount.counted is not Counted.SINGLES:
            return Cover(step, converted=False)
    return Cover(amount.count * step)


def _held(pack: Pack, size: Size | None, measure: Measure) -> Fraction | None:
    """How much one pack holds, in this measure."""
    if pack.grams:
        return None
    if size and size.measure is measure:
        return size.amount
    pieces = multipack(pack.size) if measure is Measure.PIECES else None
    return Fraction(pieces) if pieces else None


def _counts_pieces(amount: Amount, entry: Entry, pack: Pack) -> bool:
    """A pack of "Bagels" holds several of "6 bagels". A "Lemon" is one of "6 lemons"."""
    if amount.counted is Counted.PACKS:
        return False
    if amount.counted is Counted.TIMES and amount.count <= MOST_PACKS_BY_TIMES:
        return False
    plurals = {word for word in words(entry.query) if word.endswith("s") and key(word) != word}
    if plurals and (pack.grams or multipack(pack.size)):
        return True
    return not plurals.isdisjoint(words(pack.name))


def _number_is_in_the_name(amount: Amount, entry: Entry, pack: Pack) -> bool:
    """As in "3 musketeers" and "chanel 5"."""
    written, name = (f" {' '.join(words(text))} " for text in (entry.text, pack.name))
    return amount.counted is Counted.THINGS and written in name

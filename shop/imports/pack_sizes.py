"""The pack size at the end of a product's name. A wrong unit price is worse than none."""

import re

from shop.catalogue.sizes import Measure, parse_size

# Below these grams it is a shade of hair colour or a dose; above these millilitres, a bin.
LEAST_GRAMS, MOST_MILLILITRES = 10, 5000
# Up to here, the grams in "Protein bar 20 g" may be those of the protein.
MOST_NUTRIENT_GRAMS = 50

_PERCENTAGE = re.compile(r"\d[\d.,]* ?%")
_SIZE_AT_END = re.compile(r"(\D+[ (])(\d[^()]{0,38})\)?")
# Labels write plain ounces for fluid ones too.
_OUNCES = re.compile(r"\d ?(?:oz|ounce)")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


# Just before a number, these make it a limit, a rate, a grade or a factor.
_QUALIFIER = re.compile(
    r"(?:\b(?:to|under|over|from|for|per|max|min|approx|about|ca|size|stage|no|x|half)\.?"
    r"|[/+<>~*&#\N{MULTIPLICATION SIGN}])[ (]*$"
)
# The size may be that of one among several.
_SEVERAL = _any_of(
    r"\w*packs? pk cases? trays? twin duo trio pair bundle set dozen each "
    "two three four five six eight ten twelve"
)
# A weight or a volume may be what one of them holds, or what it is made for.
_VESSELS = _any_of(
    "bags bars bottles boxes cans cartons jars pots pouches sachets sticks tins tubs "
    "cups? bowls? containers? glasses liners? sacks? mugs? pitchers? jugs? pans? flasks? buckets? "
    "bins? trash garbage freezer storage diapers? nappy nappies dogs? cats?"
)
_NUTRIENT = _any_of("protein fibre fiber carbs?")


def size_in_name(name: str) -> str:
    """`4 x 415g` of `Beans 4 x 415g`. Empty unless it is the name's only number but percentages."""
    found = _SIZE_AT_END.fullmatch(_PERCENTAGE.sub("%", name))
    return found[2] if found and _is_certain(found[1].lower(), found[2].lower()) else ""


def _is_certain(words: str, text: str) -> bool:
    size = parse_size(text)
    if size is None or _QUALIFIER.search(words) or _SEVERAL.search(words):
        return False
    if size.measure is Measure.PIECES:
        return True
    if _VESSELS.search(words):
        return False
    if size.measure is Measure.MILLILITRES:
        return size.amount <= MOST_MILLILITRES
    may_be_nutrient = size.amount <= MOST_NUTRIENT_GRAMS and _NUTRIENT.search(words)
    return size.amount >= LEAST_GRAMS and not (may_be_nutrient or _OUNCES.search(text))

"""Invented brand names for the till's numbered makers."""

STORE_BRAND = "Larder Everyday"

# No word is a food, or begins like one, so that brands don't turn up in searches for food.
# The lists' lengths (41, 13, 15) are coprime, so makers below their product never share a name.
ROOTS = (
    "Alder", "Amber", "Aspen", "Birch", "Bramble", "Bright", "Cedar", "Cloud", "Copper", "Dapple",
    "Dawn", "Elm", "Ember", "Fable", "Fern", "Finch", "Gable", "Gleam", "Heather", "Heron",
    "Ivy", "Lantern", "Lark", "Linden", "Merry", "Misty", "Moon", "Moss", "Otter", "Pebble",
    "Quill", "Robin", "Rowan", "Silver", "Sparrow", "Star", "Summer", "Sunny", "Thistle", "Willow",
    "Wren",
)  # fmt: skip
ENDINGS = (
    "brook", "dale", "croft", "gate", "glen", "haven", "mere", "bourne", "vale", "view", "wick",
    "wood", "combe",
)  # fmt: skip
PLACES = (
    "Hollow", "Lane", "Ridge", "Grove", "Hill", "Creek", "Cove", "Park", "House", "Row", "Yard",
    "Harbor", "Point", "Bay", "& Co.",
)  # fmt: skip
MAKER_LIMIT = len(ROOTS) * len(ENDINGS) * len(PLACES)


def brand_name(maker: int) -> str:
    """The brand of a maker, which depends on nothing but its number."""
    if not 0 <= maker < MAKER_LIMIT:
        raise ValueError(f"Makers are numbered from 0 to {MAKER_LIMIT - 1}, not {maker}.")
    root, ending, place = (words[maker % len(words)] for words in (ROOTS, ENDINGS, PLACES))
    return f"{root}{ending} {place}"

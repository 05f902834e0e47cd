"""The model-written table that puts the till's product types into a shopper's words."""

from enum import StrEnum
from itertools import accumulate
from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent
LEVEL_SEPARATOR = " > "


class Form(StrEnum):
    """How a type is sold, which decides what the till's size text means."""

    PACKED = "packed"
    LIQUID = "liquid"  # its ounces are fluid ounces
    DRINK = "drink"  # a liquid whose size may be that of one container in a multipack
    MULTIPACK = "multipack"  # a drink that is never sold singly
    EACH = "each"  # unpacked and sold by the piece, though some come bagged
    LOOSE = "loose"  # unpacked and sold by weight, though some come bagged


def read_types() -> pd.DataFrame:
    """The rows of types.csv, each with its `aisle`, its `leaf` and the `emoji` of its path."""
    types = pd.read_csv(FOLDER / "types.csv").fillna({"usual_size": ""})
    emoji = pd.read_csv(FOLDER / "categories.csv", index_col="category").emoji.to_dict()
    levels = types.category.str.split(LEVEL_SEPARATOR)
    return types.assign(
        aisle=levels.str[0],
        leaf=levels.str[-1],
        noun=types.noun.fillna(levels.str[-1]),
        emoji=[LEVEL_SEPARATOR.join(emoji[path] for path in _paths(names)) for names in levels],
    )


def _paths(levels: list[str]) -> list[str]:
    return list(accumulate(levels, lambda parent, name: parent + LEVEL_SEPARATOR + name))

"""The stored models, and ways to damage them."""

import random
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.faults.shop import DrilledShop
from navigation.tree import Baseline, Edition
from recommender.arrays import UnreadableArraysError, pack, unpack
from recommender.household import Checkpoint, HouseholdFit, ShopModel
from recommender.promotionrank.copurchases import CoPurchases

Change = Callable[[NDArray[Any]], NDArray[Any] | None]
Damage = Callable[[bytes, str], bytes]


def _rewritten(change: Change) -> Damage:
    """A sound archive, in which one array is not."""

    def damage(data: bytes, name: str) -> bytes:
        arrays = dict(unpack(data))
        changed = change(arrays.pop(name))
        return pack(arrays if changed is None else arrays | {name: changed})

    return damage


DAMAGES: dict[str, Damage] = {
    "garbage": lambda data, name: random.Random(0).randbytes(len(data)),
    "cut short": lambda data, name: data[: len(data) // 2],
    "array missing": _rewritten(lambda array: None),
    "array too short": _rewritten(lambda array: array[:-1] if array.ndim else array[None]),
    "array of NaN": _rewritten(lambda array: np.full(array.shape, np.nan)),
}


class Column(NamedTuple):
    table: str
    name: str
    holds: Any
    # The array that a drill damages.
    array: str
    # The column that says whose it is.
    owner: str

    def damage(self, shop: DrilledShop, how: Damage, owner: int) -> None:
        """The owner's newest, which is the one that is served."""
        table, name, key = self.table, self.name, "id" if self.owner == "fit_id" else self.owner
        select = f"SELECT {key}, {name} FROM {table} WHERE {self.owner} = %s ORDER BY 1 DESC"
        pk, data = shop.query(select, owner)[0]
        update = f"UPDATE {table} SET {name} = %s WHERE {key} = %s RETURNING 1"
        shop.query(update, how(data, self.array), pk)

    def is_whole(self, shop: DrilledShop) -> bool:
        """Whether every household's can be read, or the newest of the shop's."""
        newest = "ORDER BY version DESC LIMIT 1" if self.owner == "version" else ""
        with suppress(UnreadableArraysError):
            for (data,) in shop.query(f"SELECT {self.name} FROM {self.table} {newest}"):
                self.holds.from_arrays(unpack(data))
            return True
        return False


_FITS, _SHOP_FITS = "recommender_storedhouseholdfit", "recommender_storedshopfit"
HOUSEHOLD_FIT = Column(_FITS, "arrays", HouseholdFit, "probabilities", "household_id")
PARTICLES = Column(_FITS, "particles", Checkpoint, "eaten", "household_id")
TREE = Column("navigation_storedtree", "edition", Edition, "weights", "fit_id")
POPULATION = Column(_SHOP_FITS, "population", ShopModel, "population.sales.demand", "version")
CO_PURCHASES = Column(_SHOP_FITS, "co_purchases", CoPurchases, "columns", "version")
BASELINE = Column("navigation_sharedtree", "baseline", Baseline, "shares", "version")
SHARED_TREE = Column("navigation_sharedtree", "edition", Edition, "plan", "version")

OF_HOUSEHOLDS = (HOUSEHOLD_FIT, PARTICLES, TREE)
OF_THE_SHOP = (POPULATION, CO_PURCHASES, BASELINE, SHARED_TREE)

"""Finding a product by its SKU or its barcode."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.arrays import Ints
from shop.catalogue.listing import Listing

SHORTEST_BARCODE = 8
NO_CODE = hash("")


@dataclass(frozen=True, eq=False)
class Codes:
    """It keeps their 64-bit hashes, which take a tenth of the memory of a dictionary of them."""

    # The SKU's and the barcode's: (rows, 2).
    hashes: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64))

    def overlay(self, listings: Mapping[int, Listing]) -> "Codes":
        added = max(max(listings, default=-1) + 1 - len(self.hashes), 0)
        hashes = np.pad(self.hashes, ((0, added), (0, 0)))
        for row, listing in listings.items():
            hashes[row] = _hashes(listing.sku, listing.barcode) if listing.on_sale else NO_CODE
        return Codes(hashes)

    def rows(self, query: str) -> Ints:
        """The product with this SKU or, failing that, those with this barcode."""
        cells, hashes = self._in_order
        for wanted in _hashes(query, query):
            found = cells[hashes.searchsorted(wanted) : hashes.searchsorted(wanted, "right")]
            if len(found):
                break
        return found // 2

    @cached_property
    def _in_order(self) -> tuple[Ints, Ints]:
        hashes = self.hashes.ravel()
        cells = np.flatnonzero(hashes != NO_CODE)
        cells = cells[np.argsort(hashes[cells], kind="stable")]
        return cells, hashes[cells]


def _hashes(sku: str, barcode: str) -> tuple[int, int]:
    """A UPC is an EAN without its leading zero. The space keeps it apart from every SKU."""
    digits = barcode.replace(" ", "").replace("-", "")
    is_barcode = digits.isdigit() and len(digits) >= SHORTEST_BARCODE
    return hash(sku.strip().casefold()), hash(f" {digits.lstrip('0')}" if is_barcode else "")

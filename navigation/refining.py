"""Filters and sorting, which turn any node into one list of everything under it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from navigation.prices import prices_now, rows_on_offer
from navigation.tree import MAX_DEPTH, Path, Selection, UnknownPathError, url_to_path
from navigation.tree.filters import meeting
from navigation.tree.greedy import by_demand
from recommender.arrays import Floats, Ints
from shop.core.api import Money, Plain
from shop.promotions.till import Till


class Sort(TextChoices):
    LIKELIEST = "likeliest", _("Likeliest first")
    PRICE = "price", _("Price, low to high")
    PRICE_DOWN = "-price", _("Price, high to low")
    UNIT_PRICE = "unit_price", _("Unit price, low to high")


@dataclass(frozen=True)
class Refinement:
    sort: str = ""
    filter: Path = ()
    min_price: int | None = None
    max_price: int | None = None
    on_offer: bool = False

    def __bool__(self) -> bool:
        return self != Refinement()

    def rows(self, selection: Selection, demand: Floats, till: Till) -> Ints:
        """Those that pass, in order."""
        rows = selection.rows[meeting(selection, self.filter)]
        if self.on_offer:
            rows = rows[np.isin(rows, rows_on_offer(till))]
        by_price = self.sort not in ("", Sort.LIKELIEST)
        if not by_price and self.min_price is None and self.max_price is None:
            return rows[by_demand(demand[rows])]
        prices = prices_now(till)
        most = np.inf if self.max_price is None else self.max_price
        rows = rows[
            (prices.amounts[rows] >= (self.min_price or 0)) & (prices.amounts[rows] <= most)
        ]
        if self.sort == Sort.UNIT_PRICE:
            # Prices per kg and per piece do not compare: the commonest unit here comes first.
            units = prices.units[rows]
            rank = np.argsort(np.argsort(-np.bincount(units), kind="stable")).astype(np.uint8)
            return rows[np.lexsort((prices.unit_prices[rows], rank[units]))]
        if not by_price:
            return rows[by_demand(demand[rows])]
        amounts = prices.amounts[rows]
        return rows[np.argsort(amounts if self.sort == Sort.PRICE else -amounts, kind="stable")]


class RefinementSerializer(Plain):
    """Reads the query string of a page or of the API."""

    sort = serializers.ChoiceField(Sort.choices, default="", allow_blank=True)
    filter = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        default=list,
        help_text="A filter's step, such as label:organic. Repeat it to require several.",
    )
    min_price = Money(default=None, allow_null=True, min_value=0)
    max_price = Money(default=None, allow_null=True, min_value=0)
    on_offer = serializers.BooleanField(default=False)

    def validate_filter(self, steps: list[str]) -> Path:
        try:
            return url_to_path("/".join(dict.fromkeys(filter(None, steps))))
        except UnknownPathError as error:
            message = _("Choose up to %d filters, each as attribute:value.") % MAX_DEPTH
            raise serializers.ValidationError(message) from error

    @classmethod
    def refinement(cls, validated: dict[str, Any]) -> Refinement:
        return Refinement(**{name: validated[name] for name in vars(Refinement())})

"""Restates the till's latest discounts as promotions of every kind that the shop has."""

from collections.abc import Hashable, Iterator
from datetime import date, timedelta
from typing import Any

import pandas as pd

from demo.source.table import LEVEL_SEPARATOR

Row = dict[str, object]

COLUMNS = [
    "name", "kind", "skus", "category", "brand", "value", "buy", "pay", "min_spend", "code",
    "first_day", "last_day", "limit_per_household", "limit_total",
]  # fmt: skip
RECENT_WEEKS = 4
PRODUCT_PROMOTIONS = 185
FEWEST_BUYERS = 4
DEPTHS = (0.08, 0.52)  # the shares of the price that make a discount worth showing, and credible
RANGE_PROMOTIONS = 4  # for each way of naming a range
FEWEST_RANGE_LINES = 60
FEWEST_RANGE_PRODUCTS = 5
# Every tenth product promotion ends, so that the demo shows end dates but never goes bare.
ENDING_EVERY = 10
ENDING_AFTER = timedelta(days=20)
PROPER_NOUNS = (
    "English",
    "French",
    "Gala",
    "Golden",
    "Granny",
    "Mexican",
    "Red Delicious",
    "Angus",
)

# The till records nothing like these, so they are invented.
BASKET_PROMOTIONS: list[Row] = [
    {"name": "$10 off when you spend $120", "kind": "basket_amount_off", "value": "10.00",
     "min_spend": "120.00"},
    {"name": "Free delivery when you spend $75", "kind": "free_delivery", "min_spend": "75.00"},
    {"name": "10% off one order with code WELCOME10", "kind": "basket_percent_off", "value": "10",
     "code": "WELCOME10", "limit_per_household": 1},
]  # fmt: skip


def promotion_rows(catalogue: pd.DataFrame, sales: pd.DataFrame, monday: date) -> pd.DataFrame:
    """The rows of promotions.csv, all running in the week of `monday`."""
    recent = sales[sales.weeks_ago <= RECENT_WEEKS].join(catalogue, on="sku")
    recent["depth"] = 1 - recent.paid / recent.value

    range_rows: list[Row] = []
    for keys in (["category"], ["category", "brand"], ["brand"]):
        ranges = _most_discounted_ranges(recent, keys)
        range_rows += map(_range_promotion, ranges.to_dict("records"))
        # A range's products get no promotion of their own as well.
        covered = catalogue.reset_index().merge(ranges[keys]).sku
        recent = recent[~recent.sku.isin(covered)]

    product_rows = list(_product_promotions(catalogue, recent))
    for row in product_rows[::ENDING_EVERY]:
        row["last_day"] = monday + ENDING_AFTER
    rows = pd.DataFrame(
        product_rows + range_rows + BASKET_PROMOTIONS, columns=COLUMNS, dtype=object
    )
    return rows.assign(first_day=(monday - timedelta(weeks=1)).isoformat())


def product_terms(price: float, depth: float, *, by_piece: bool) -> tuple[str, Row]:
    """The headline and terms that say most simply that `depth` of `price` is taken off."""
    shelf = round(100 * price)
    deal = round(shelf * (1 - depth))
    if by_piece:
        for buy in (2, 3, 4):
            if abs(depth - 1 / buy) < 0.01:
                return f"{buy} for {buy - 1}:", {"kind": "n_for_m", "buy": buy, "pay": buy - 1}
        for buy in (2, 3, 4, 5):
            dollars = round(buy * deal / 100)
            if dollars and abs(buy * deal - 100 * dollars) <= 1:
                terms = {"kind": "n_for_price", "buy": buy, "value": _money(100 * dollars)}
                return f"{buy} for ${dollars}:", terms
        if (shelf - deal) % 50 == 0:
            saving = _money(shelf - deal)
            return f"${saving} off", {"kind": "amount_off", "value": saving}
        if deal % 10 == 9:
            return f"Now ${_money(deal)}:", {"kind": "fixed_price", "value": _money(deal)}
    return _percent_terms(depth)


def _product_promotions(catalogue: pd.DataFrame, recent: pd.DataFrame) -> Iterator[Row]:
    """The discounts that most households took, with the aisles taking turns."""
    discounted = recent[recent.depth.between(*DEPTHS)].groupby("sku")
    deals = catalogue.assign(
        buyers=discounted.household.nunique(),
        depth=discounted.depth.quantile(0.5, interpolation="lower"),
    ).reset_index()
    deals = deals[deals.buyers >= FEWEST_BUYERS]
    deals = deals.sort_values(["buyers", "sku"], ascending=False).drop_duplicates("name")
    deals["turn"] = deals.groupby("aisle").cumcount()
    for deal in deals.nsmallest(PRODUCT_PROMOTIONS, "turn").to_dict("records"):
        headline, terms = product_terms(
            deal["price"], deal["depth"], by_piece=deal["sold_by"] == "piece"
        )
        goods = ", ".join(filter(None, [_goods(deal["brand"], deal["name"]), deal["size"]]))
        yield {"name": f"{headline} {goods}", "skus": deal["sku"], **terms}


def _most_discounted_ranges(recent: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The groups of products with the deepest average discount."""
    ranges = recent.groupby(keys).agg(
        depth=("depth", "mean"), lines=("sku", "size"), products=("sku", "nunique")
    )
    is_wide = (ranges.lines >= FEWEST_RANGE_LINES) & (ranges.products >= FEWEST_RANGE_PRODUCTS)
    return ranges[is_wide].nlargest(RANGE_PROMOTIONS, "depth").reset_index()


def _range_promotion(group: dict[Hashable, Any]) -> Row:
    category, brand = group.get("category", ""), group.get("brand", "")
    headline, terms = _percent_terms(group["depth"])
    goods = _goods(brand, category.rpartition(LEVEL_SEPARATOR)[2] or "products")
    return {"name": f"{headline} all {goods}", "category": category, "brand": brand, **terms}


def _percent_terms(depth: float) -> tuple[str, Row]:
    percent = 5 * round(20 * depth)
    return f"{percent}% off", {"kind": "percent_off", "value": str(percent)}


def _goods(brand: str, name: str) -> str:
    """A brand and a product's name, as they read in the middle of a sentence."""
    if not name.startswith(PROPER_NOUNS):
        name = name[0].lower() + name[1:]
    return f"{brand} {name}".strip()


def _money(cents: int) -> str:
    return f"{cents / 100:.2f}"

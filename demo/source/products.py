"""Merges the till's items into the demo's catalogue."""

import numpy as np
import pandas as pd

from demo.source.brands import STORE_BRAND
from demo.source.labels import LIQUID_FORMS, Item, Label, label
from demo.source.sizes import read_size
from demo.source.table import Form, read_types
from demo.source.till import LAST_WEEK

FEWEST_SALES = 5
LOWEST_PRICE = 0.10  # anything cheaper was a giveaway
# A size that puts the unit price this many times above or below its type's median is junk.
UNIT_PRICE_SPREAD = 5
STOCKED_AISLES = ("Bakery", "Dairy & eggs")
BASE_STOCK = 60
WEEKS_OF_STOCK = 4
ALCOHOL_AISLE = "Beer & wine"
DRINKING_AGE = 21


def build_catalogue(items: pd.DataFrame, lines: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The products, by `sku`, and the receipt lines that sold them, each with its `sku`."""
    lines = lines.assign(price=(lines.value / lines.pieces).round(2))
    lines = lines[lines.price >= LOWEST_PRICE]
    items = _label_items(items, _typical_price(lines, "product_id"))
    items["sku"] = items.groupby(list(Label._fields)).product_id.transform("min")
    sales = lines.merge(items[["product_id", "sku"]])
    sales = sales[sales.groupby("sku").sku.transform("size") >= FEWEST_SALES]

    catalogue = items.set_index("product_id").loc[np.sort(sales.sku.unique())].set_index("sku")
    by_weight = catalogue.sold_by == "lb"
    catalogue["price"] = catalogue.pound_price.where(by_weight, _typical_price(sales, "sku"))
    catalogue["weekly_pieces"] = sales.groupby("sku").pieces.sum() / LAST_WEEK
    return catalogue, sales.drop(columns="price")


def product_rows(catalogue: pd.DataFrame) -> pd.DataFrame:
    """The rows of products.csv."""
    stock = BASE_STOCK + (WEEKS_OF_STOCK * catalogue.weekly_pieces).round().astype("Int64")
    min_age = pd.Series(DRINKING_AGE, index=catalogue.index, dtype="Int64")
    is_own = catalogue.brand.isin([STORE_BRAND, ""])
    rows = catalogue[["name", "price", "category", "emoji", "brand", "size", "sold_by"]].assign(
        stock=stock.where(catalogue.aisle.isin(STOCKED_AISLES)),
        min_age=min_age.where(catalogue.aisle == ALCOHOL_AISLE),
    )
    rows["attribute:Range"] = np.where(is_own, "Store brand", "Name brand")
    return rows.sort_values(["category", "name", "brand", "price", "sku"]).reset_index()


def _typical_price(lines: pd.DataFrame, key: str) -> "pd.Series[float]":
    """The median, taken so that it is a price that was really charged."""
    return lines.groupby(key).price.quantile(0.5, interpolation="higher")


def _label_items(items: pd.DataFrame, prices: "pd.Series[float]") -> pd.DataFrame:
    """The items that sold and whose type is in the table, with their labels' fields."""
    items = items.join(prices, how="inner").reset_index().merge(read_types())
    items["is_private"] = items.pop("brand") == "Private"
    items["package_size"] = items.package_size.mask(_has_absurd_size(items), "")
    labels = [label(Item(*row)) for row in items[list(Item._fields)].to_numpy()]
    return items.join(pd.DataFrame(labels))


def _has_absurd_size(items: pd.DataFrame) -> "pd.Series[bool]":
    """Such as a box of twelve bars that has the weight of one."""
    sizes = (
        read_size(text, liquid=form in LIQUID_FORMS)
        for text, form in zip(items.package_size, items.form, strict=True)
    )
    totals = pd.DataFrame(
        [size.total if size else (np.nan, "") for size in sizes], columns=["amount", "unit"]
    )
    unit_price = items.price / totals.amount
    ratio = unit_price / unit_price.groupby([items.noun, totals.unit]).transform("median")
    # The other forms have their own rules in `label`.
    is_plain = items.form.isin([Form.PACKED, Form.LIQUID])
    is_absurd: pd.Series[bool] = (ratio > UNIT_PRICE_SPREAD) | (ratio < 1 / UNIT_PRICE_SPREAD)
    return is_plain & is_absurd

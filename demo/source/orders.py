"""Turns regular households' receipts into one order a week."""

from datetime import date

import pandas as pd

HOUSEHOLDS = 300
WEEKS = 21
# A week counts towards being a regular when the household bought this many products.
FEWEST_LINES_A_SHOP = 5
MOST_PIECES = 24
MOST_HALF_POUNDS = 20
HALF_POUND_GRAMS = 227


def build_history(catalogue: pd.DataFrame, sales: pd.DataFrame) -> pd.DataFrame:
    """A row for each household, week and product, with the order's `weekday`."""
    sales = sales[sales.weeks_ago <= WEEKS]
    sales = sales[sales.household.isin(_regulars(sales))]
    week = ["household", "weeks_ago"]
    spend_by_day = sales.groupby([*week, "weekday"], as_index=False)[["value"]].sum()
    main_days = spend_by_day.loc[spend_by_day.groupby(week).value.idxmax(), [*week, "weekday"]]
    lines = sales.groupby([*week, "sku"], as_index=False)[["pieces", "value", "paid"]].sum()
    lines = lines.merge(main_days).join(catalogue[["price", "sold_by"]], on="sku")

    # The till has no weights: a weight is what the money would buy at the price per pound.
    half_pounds = (2 * lines.value / lines.price).round().clip(1, MOST_HALF_POUNDS).astype(int)
    pieces = lines.pieces.clip(upper=MOST_PIECES)
    return lines.assign(
        quantity=pieces.mask(lines.sold_by == "lb", half_pounds * HALF_POUND_GRAMS),
        # A product merges items of several prices, so only the line's discount is carried over.
        price=(lines.price * lines.paid / lines.value).clip(lower=0.01),
    )


def order_rows(history: pd.DataFrame, monday: date) -> pd.DataFrame:
    """The rows of orders.csv, whose last week is the one before `monday`."""
    days = pd.to_timedelta(history.weekday - 7 * history.weeks_ago, unit="D")
    week_number = (WEEKS + 1 - history.weeks_ago).astype(str).str.zfill(2)
    rows = history.assign(
        order=history.household.astype(str) + "-" + week_number, date=pd.Timestamp(monday) + days
    )
    columns = ["household", "order", "date", "sku", "quantity", "price"]
    return rows[columns].sort_values(["date", "household", "sku"])


def _regulars(sales: pd.DataFrame) -> "pd.Index[int]":
    """The households that did a proper shop in the most weeks."""
    products = sales.groupby(["household", "weeks_ago"]).sku.nunique()
    shops = (products >= FEWEST_LINES_A_SHOP).groupby("household").sum()
    return shops.nlargest(HOUSEHOLDS).index

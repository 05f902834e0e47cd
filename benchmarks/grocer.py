"""A shop of the usual size, or of ten times that, made from the Complete Journey.

    python -m benchmarks.grocer FOLDER [--scale 10]

It writes the shop's files into FOLDER, and loads and fits them in FOLDER/larder.
"""

import argparse
import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from benchmarks.datasets import Dataset, journey

PRODUCTS = 50_000
HOUSEHOLDS = 2_500
ORDER_LINES = 500_000
PROMOTIONS = 200
PROMOTED_PRODUCTS = 20
STOCK = 100_000
CART_LINES = 30
LARDER = Path(sys.executable).with_name("larder")


@dataclass(frozen=True)
class Grocer:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"LARDER_HOME": str(self.folder / "larder")}

    def write(self, scale: int) -> list[Path]:
        """The files to import, in order. Each is named for its kind."""
        shop = usual_shop()
        products, histories = enlarged(shop, scale)
        tables = {
            "products": products,
            **{f"orders.{copy}": orders for copy, orders in enumerate(histories)},
            "promotions": promotions(products, scale * PROMOTIONS),
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, table in (tables | {"cart": weekly_cart(shop.orders)}).items():
            table.to_csv(self.folder / f"{name}.csv", index=False, float_format="%.2f")
        return [self.folder / f"{name}.csv" for name in tables]

    def cart(self) -> tuple[str, dict[str, int]]:
        """A household, and its quantities by SKU."""
        lines = pd.read_csv(self.folder / "cart.csv", dtype={"household": str, "sku": str})
        return lines.household[0], dict(zip(lines.sku, lines.quantity.tolist(), strict=True))

    def extra_sku(self) -> str:
        """The best seller that is not in the cart."""
        skus = pd.read_csv(self.folder / "products.csv", dtype=str).sku
        return skus[~skus.isin(list(self.cart()[1]))].iloc[0]

    def larder(self, *arguments: object) -> str:
        command = [LARDER, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True)


def usual_shop() -> Dataset:
    """The best sellers, best first, and the latest weeks of orders, moved to end last week."""
    whole = journey()
    skus = whole.orders.sku.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    products = whole.products.set_index("sku").loc[skus.index[:PRODUCTS]].reset_index()
    orders = whole.orders[whole.orders.sku.isin(products.sku)]
    lines_since = orders.order.value_counts().sort_index(ascending=False).cumsum()
    orders = orders[orders.order >= (lines_since >= ORDER_LINES).idxmax()]
    last_monday = date.today() - timedelta(days=7 + date.today().weekday())  # noqa: DTZ011
    weeks = sorted(set(orders.order), reverse=True)
    mondays = {week: last_monday - timedelta(weeks=ago) for ago, week in enumerate(weeks)}
    return Dataset(products.assign(stock=STOCK), orders.assign(date=orders.order.map(mondays)))


def enlarged(shop: Dataset, scale: int) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """Each product gains a twin of another brand. Households are copied; half buy the twins."""
    if scale == 1:
        return shop.products, [shop.orders]
    products, orders = shop.products.astype({"sku": str}), shop.orders.astype({"sku": str})
    twins = products.assign(sku=products.sku + "B", brand=products.brand + "B")
    copies = [
        orders.assign(household=orders.household + 10_000 * copy, sku=orders.sku + copy % 2 * "B")
        for copy in range(math.ceil(scale * HOUSEHOLDS / orders.household.nunique()))
    ]
    return pd.concat([products, twins]).sort_index(kind="stable"), copies


def promotions(products: pd.DataFrame, count: int) -> pd.DataFrame:
    """On the best sellers of the largest aisles, then on the next best: 10% off, or 3 for 2."""
    aisles = products.category.str.rpartition(" > ")[0]
    by_aisle = products.groupby(aisles.to_numpy())
    places = [
        (by_aisle.cumcount() // PROMOTED_PRODUCTS).to_numpy(),
        -by_aisle.sku.transform("size").to_numpy(),
        aisles.to_numpy(),
    ]
    groups = products.sku.astype(str).groupby(places).agg(" ".join).head(count)
    terms = [{"kind": "percent_off", "value": 10}, {"kind": "n_for_m", "buy": 3, "pay": 2}]
    rows = [
        {"name": f"{aisle} {tier + 1}", "skus": skus, **terms[index % 2]}
        for index, ((tier, _, aisle), skus) in enumerate(groups.items())
    ]
    return pd.DataFrame(rows).convert_dtypes()


def weekly_cart(orders: pd.DataFrame) -> pd.DataFrame:
    """The first real order of exactly thirty lines, none of them in bulk."""
    weeks = orders.groupby(["household", "order"]).quantity
    fitting = orders[(weeks.transform("size") == CART_LINES) & (weeks.transform("max") < 10)]
    return fitting.head(CART_LINES)[["household", "sku", "quantity"]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a large shop to measure.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=int, choices=[1, 10], default=1)
    options = parser.parse_args()
    grocer = Grocer(options.folder.resolve())
    steps = [(f"import_{path.name.split('.')[0]}", path) for path in grocer.write(options.scale)]
    for step in [*steps, ("refit",)]:
        start = time.perf_counter()
        grocer.larder(*step)
        print(f"{step[0]}: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()

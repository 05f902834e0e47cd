"""Writes the demo shop as the three files that the shop's importers read."""

from datetime import date, timedelta
from pathlib import Path

from demo.source import orders, products, promotions, till
from demo.source.samples import Sample, choose_samples


def write_files(folder: Path, today: date) -> list[Sample]:
    """Write products.csv, orders.csv and promotions.csv, and return the sample households.

    The order history ends in the week before `today`'s. The same day gives the same files.
    """
    monday = today - timedelta(days=today.weekday())
    catalogue, sales = products.build_catalogue(till.read_items(), till.read_lines())
    history = orders.build_history(catalogue, sales)
    tables = {
        "products.csv": products.product_rows(catalogue),
        "orders.csv": orders.order_rows(history, monday),
        "promotions.csv": promotions.promotion_rows(catalogue, sales, monday),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        rows.to_csv(folder / name, index=False, float_format="%.2f", lineterminator="\n")
    return choose_samples(catalogue, history)

"""How much of Instacart the type miner reads, with its categories and without.

python -m benchmarks.product_types DATA    # the folder that holds instacart/
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.datasets import Dataset
from recommender.product_types import mine_types


def measure(title: str, dataset: Dataset) -> None:
    listings = dataset.listings()
    started = time.process_time()
    labels = mine_types(listings)
    seconds = time.process_time() - started
    unread = np.array([not label or label.startswith("Other ") for label in labels])
    on_lines = unread[dataset.purchases(listings).product_ids - 1]
    print(
        f"| {title} | {len(labels):,} | {len(set(labels) - {''}):,} "
        f"| {unread.mean():.0%} | {on_lines.mean():.1%} | {seconds:.1f} s |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    instacart = Dataset.read(parser.parse_args().data / "instacart")
    print("| Catalogue | Products | Types | Unread products | Unread order lines | CPU |")
    print("|---|---|---|---|---|---|")
    measure("Instacart, 134 aisles", instacart)
    measure("Instacart, no categories", instacart.without_categories())


if __name__ == "__main__":
    main()

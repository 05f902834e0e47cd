"""`benchmarks.pages` in several shops, as one table.

python -m benchmarks.side_by_side HOME... [--only PATTERN]
"""

import argparse
import os
import re
import subprocess
from pathlib import Path

from benchmarks.imports import LARDER

# The main requests, and the slowest of the staff's.
USUAL = [
    r"^[A-Z]|^/(products/\d+/|cart/|checkout/|offers/|aisles/[^?]+/|search/\?.*)?$",
    r"^/api/v1/(products|cart|forecast|offers|navigation|staff/order-history)/$",
    r"^/staff/((goods/)?(\?part=all)?|takings/\?.*)$|householdaisles/\d+/change",
    r"^/admin/(results/result/|orders/order/|catalogue/product/(\?q=.*)?)?$",
]
# What differs between shops in the same address.
PARTICULAR = r"(?<=/)(\d+|[^/]+:[^/]+)(?=/)|(?<==)[^&]*[\d:][^&]*"


def rows_in(home: Path, only: str) -> dict[str, str]:
    code = f"from benchmarks.pages import main; main({only!r})"
    environment = os.environ | {"LARDER_HOME": str(home.resolve())}
    command = [LARDER, "shell", "--no-imports", "--command", code]
    table = subprocess.check_output(command, env=environment, text=True)
    rows = (line.strip("| ").partition(" | ") for line in table.splitlines()[2:])
    return {re.sub(PARTICULAR, "…", name): figures for name, _, figures in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the same requests in each of these shops.")
    parser.add_argument("homes", type=Path, nargs="+", metavar="HOME")
    parser.add_argument("--only", default="|".join(USUAL), help="a pattern; . times everything")
    options = parser.parse_args()
    shops = [rows_in(home, options.only) for home in options.homes]
    print("| Request |" + " ms | CPU | Database | Queries |" * len(shops))
    print("|---|" + "---|" * 4 * len(shops))
    for name in dict.fromkeys(name for rows in shops for name in rows):
        print(f"| {name} | {' | '.join(rows.get(name, '| | |') for rows in shops)} |")


if __name__ == "__main__":
    main()

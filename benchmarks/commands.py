"""The commands that read a whole shop, each from its start to its exit. Use a copy: it backs up.

python -m benchmarks.commands HOME... [--only PATTERN]
"""

import argparse
import re
from pathlib import Path

from benchmarks.imports import larder

COMMANDS = [
    "shell --no-imports --command=pass",
    *(f"export_{kind}" for kind in ("products", "customers", "promotions", "orders")),
    "export_forecasts --top 20",
    "backup",
    *(f"evaluate {subject}" for subject in ("forecast", "navigation", "offers")),
]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the commands in each of these shops.")
    parser.add_argument("homes", type=Path, nargs="+", metavar="HOME")
    parser.add_argument("--only", default="", metavar="PATTERN")
    options = parser.parse_args()
    print("| Command |" + " Seconds | CPU seconds | MB |" * len(options.homes))
    print("|---|" + "---|" * 3 * len(options.homes))
    for command in COMMANDS:
        if re.search(options.only, command):
            runs = [larder(home.resolve(), *command.split()) for home in options.homes]
            cells = (f"{seconds:.1f} | {cpu:.1f} | {peak:.0f}" for seconds, cpu, peak in runs)
            print(f"| `{command}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

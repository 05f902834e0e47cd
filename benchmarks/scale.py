"""The pages of a shop of ten times the usual size, beside those of a usual one.

python -m benchmarks.grocer USUAL
python -m benchmarks.grocer TENFOLD --scale 10
python -m benchmarks.scale USUAL TENFOLD

No workers run, so that a nightly refit of one shop cannot slow the other.
"""

import argparse
from pathlib import Path

from benchmarks.clients import larder_up
from benchmarks.grocer import Grocer
from benchmarks.shopping import shopping_cases
from benchmarks.timing import print_comparison


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a tenfold shop beside a usual one.")
    parser.add_argument("usual", type=Path)
    parser.add_argument("tenfold", type=Path)
    parser.add_argument("--samples", type=int, default=31)
    options = parser.parse_args()
    usual, tenfold = Grocer(options.usual.resolve()), Grocer(options.tenfold.resolve())
    with larder_up(usual, "web") as small, larder_up(tenfold, "web") as large:
        shops = {
            "Tenfold": shopping_cases(tenfold, large.url),
            "Usual": shopping_cases(usual, small.url),
        }
        print_comparison(shops, options.samples)


if __name__ == "__main__":
    main()

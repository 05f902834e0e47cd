"""Time and memory of the import commands, each from its start to its exit, in new shops.

python -m benchmarks.imports [--journey FOLDER]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

PRODUCTS = 50_000
LARDER = Path(sys.executable).with_name("larder")
HEADER = ["sku", "name", "price", "category", "brand", "size", "stock", "barcode", "allergens"]
WORDS = "apple bean cocoa date fig ginger honey lemon mint oat pear plum rice rye sage".split()  # noqa: SIM905


def catalogue(surcharge: int = 0) -> Iterator[list[object]]:
    rng = random.Random(0)
    yield [*HEADER]
    for number in range(PRODUCTS):
        yield [
            f"{number:06}",
            " ".join(rng.sample(WORDS, 4)).capitalize(),
            (rng.randrange(30, 3000) + surcharge) / 100,
            f"Department {number % 20} > Aisle {number % 400}",
            f"Brand {rng.randrange(2000)}",
            f"{rng.randrange(1, 40) * 25} g",
            rng.randrange(200),
            4_000_000_000_000 + number,
            rng.choice(["none", "milk", "gluten; may contain sesame", ""]),
        ]


def write_csv(path: Path, rows: Iterator[list[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def write_xlsx(path: Path, rows: Iterator[list[object]]) -> Path:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def larder(home: Path, *arguments: object) -> tuple[float, float, float]:
    """Seconds by the clock; and the seconds of CPU and peak MB of the command and its children."""
    environment = os.environ | {"LARDER_HOME": str(home), "DATABASE_URL": ""}
    command, start = [LARDER, *map(str, arguments)], time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"larder {arguments[0]} failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def measure(title: str, rows: int, home: Path, *arguments: object) -> None:
    clock, cpu, megabytes = larder(home, *arguments)
    figures = f"{clock:.1f} | {cpu:.1f} | {rows / clock:,.0f} | {megabytes:.0f}"
    print(f"| {title} | {rows:,} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--journey", type=Path, help="as benchmarks.datasets writes it")
    journey = parser.parse_args().journey
    print("| Import | Rows | Seconds | CPU seconds | Rows a second | MB |\n" + "|---" * 6 + "|")
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # under root, the database runs as another user
        for kind, write in (("CSV", write_csv), ("XLSX", write_xlsx)):
            home, path = folder / kind, write(folder / f"products.{kind.lower()}", catalogue())
            larder(home, "migrate")
            measure(f"Products, {kind}", PRODUCTS, home, "import_products", path)
            measure(f"The same {kind} again", PRODUCTS, home, "import_products", path)
        path = write_csv(folder / "dearer.csv", catalogue(surcharge=5))
        measure("CSV with every price changed", PRODUCTS, home, "import_products", path)
        if journey:
            home, path = folder / "journey", journey / "orders.csv"
            larder(home, "import_products", journey / "products.csv")
            rows = path.read_bytes().count(b"\n") - 1
            measure("Complete Journey's orders", rows, home, "import_orders", path)


if __name__ == "__main__":
    main()

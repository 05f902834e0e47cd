"""List accuracy and search times, on a shop that holds Instacart's products and earlier orders.

LARDER_HOME=SHOP python -m benchmarks.retrieval [--test list_entries.csv] [--plot FILE]

Accuracy goes through the API, as a guest. Without `--test` only the development entries are read.
"""

# ruff: noqa: E402 - models can be imported only once Django is set up

import argparse
import csv
import gc
import os
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any
from unittest.mock import patch

import django
import matplotlib.pyplot as plt
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from django.test import Client

from config.database import running_database
from config.home import Home
from recommender.knowledge import current_knowledge
from recommender.retrieval.completion import complete
from recommender.retrieval.engine import Engine, Taste
from recommender.retrieval.index import SearchIndex
from recommender.retrieval.settings import DEFAULTS, PAPER

METHODS = {"paper": PAPER, "Larder": DEFAULTS}
# One for all calls, since a client loads the middleware on its first.
CLIENT = Client(headers={"host": "localhost"})


@dataclass(frozen=True)
class Case:
    text: str
    kind: str
    is_right: Callable[[dict[str, Any]], bool]


def development_cases() -> Iterator[Case]:
    for line in Path(__file__).with_name("development_entries.txt").read_text().splitlines():
        if not line.startswith("#"):
            texts, *patterns = (part.strip() for part in line.split("::"))
            yield from (Case(text, "development", _rule(*patterns)) for text in texts.split("; "))


def _rule(category: str, name: str, not_name: str) -> Callable[[dict[str, Any]], bool]:
    return lambda product: bool(
        re.search(category, " > ".join(product["category"]))
        and re.search(name, product["name"], re.IGNORECASE)
        and not (not_name and re.search(not_name, product["name"], re.IGNORECASE))
    )


def test_cases(path: Path) -> Iterator[Case]:
    for row in csv.DictReader(path.read_text().splitlines()):
        skus = row["right_skus"].split()
        yield Case(row["entry"], row["kind"], lambda product, skus=skus: product["sku"] in skus)


def match(text: str) -> list[dict[str, Any]]:
    return CLIENT.post("/api/v1/lists/match/", {"text": text}, "application/json").json()["entries"]


def accuracy(method: str, cases: list[Case]) -> float:
    with patch("recommender.search.engine.shop_settings", return_value=METHODS[method]):
        firsts = [match(case.text)[0] for case in cases]
    right = np.array(
        [
            bool(first["matches"]) and case.is_right(first["matches"][0])
            for case, first in zip(cases, firsts, strict=True)
        ]
    )
    sure = np.array([first["status"] == "sure" for first in firsts])
    print(f"{method}: {right.mean():.3f} of {len(cases)}; sure of {sure.sum()},", end=" ")
    print(f"and right in {right[sure].sum()} of those")
    for kind in sorted({case.kind for case in cases}):
        of_kind = right[[case.kind == kind for case in cases]]
        print(f"  {kind}: {of_kind.sum()} of {len(of_kind)}")
    return float(right.mean())


def report_time(name: str, work: Callable[[Any], object], inputs: list[Any]) -> None:
    seconds = []
    for each in inputs:
        started = time.process_time()
        work(each)
        seconds.append(time.process_time() - started)
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    print(f"{name:<36} median {median:7.1f} ms of CPU, 95th percentile {slow:7.1f}")


def times(texts: list[str]) -> None:
    knowledge, random = current_knowledge(), Random(0)
    listings, taste = dict(enumerate(knowledge.catalogue.listings)), Taste(knowledge.log_prior)

    def built(index: SearchIndex, changed: dict[int, Any]) -> Engine:
        engine = Engine(index.overlay(changed))
        engine.search("warm upp", taste, 1)
        return engine

    def misspelt(text: str) -> str:
        return re.sub(r"(?<=\b\w\w)\w", lambda _: random.choice(ascii_lowercase), text)

    def as_list(entries: list[str]) -> None:
        engine.match_list("\n".join(entries), taste, 8)

    engine = built(SearchIndex(), listings)
    lists = [random.sample(texts, 50) for _ in range(10)]
    report_time(f"index of {len(listings):,}", lambda rows: built(SearchIndex(), rows), [listings])
    report_time("one edit", lambda rows: built(engine.index, rows), [{0: listings[0]}] * 3)
    gc.freeze()  # as a web process does
    report_time("query", lambda text: engine.search(text, taste, 960), texts)
    report_time("suggestions", lambda text: complete(engine, text[:4], taste, 5, 8), texts[::5])
    report_time("50 entries", as_list, lists)
    report_time("50 entries, through the API", lambda each: match("\n".join(each)), lists)
    report_time("200 entries, every word misspelt", as_list, [list(map(misspelt, texts[:600:3]))])


def plot(shares: dict[str, dict[str, float]], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(6, 2.4), layout="constrained")
    for offset, method, colour in zip((-0.2, 0.2), METHODS, ("#a3b0a6", "#1f6b45"), strict=True):
        widths = [100 * by_method[method] for by_method in shares.values()]
        bars = axes.barh(np.arange(len(shares)) + offset, widths, 0.38, label=method, color=colour)
        axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.set(yticks=range(len(shares)), yticklabels=list(shares), xlim=(0, 108))
    axes.set_xlabel("First match right (%)")
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure list accuracy and search times.")
    parser.add_argument("--test", type=Path, help="the test entries")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    sets = {"test": list(test_cases(options.test))} if options.test else {}
    sets["development"] = list(development_cases())
    with running_database(Home.from_environment()):
        shares = {
            name: {way: accuracy(way, cases) for way in METHODS} for name, cases in sets.items()
        }
        times([case.text for case in sets["development"]])
    if options.plot:
        plot(shares, options.plot)


if __name__ == "__main__":
    main()

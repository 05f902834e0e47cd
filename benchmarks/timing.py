"""Two shops' requests, timed in turn so that both meet the same machine."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from requests import Response

WARM_UP = 6  # samples that are thrown away


@dataclass(frozen=True)
class Case:
    request: Callable[[], Response]
    check: Callable[[Response], bool]
    prepare: Callable[[], object] = lambda: None

    def milliseconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        answer = self.request()
        elapsed = time.perf_counter() - start
        assert self.check(answer), answer.url
        return 1000 * elapsed


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def print_comparison(shops: dict[str, dict[str, Case]], samples: int) -> None:
    """A table of medians, with the first shop's over the second's."""
    first, second = shops.values()
    print(f"| Request | {' | '.join(f'{name}, ms (p95)' for name in shops)} | Ratio |")
    print("|---|---|---|---|")
    for name in first:
        cases = first[name], second[name]
        turns = [[case.milliseconds() for case in cases] for _ in range(WARM_UP + samples)]
        times = [list(each) for each in zip(*turns[WARM_UP:], strict=True)]
        above, below = map(statistics.median, times)
        cells = " | ".join(f"{statistics.median(each):.1f} ({p95(each):.0f})" for each in times)
        print(f"| {name} | {cells} | {above / below:.2f}x |", flush=True)

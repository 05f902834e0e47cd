"""For what is slow to work out, and large, and asked for by all of a process's threads at once."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """An `lru_cache` whose callers wait for each other, and do not each make a copy."""

    def __init__(self, function: Callable[..., T], maxsize: int = 1) -> None:
        self._cached, self._turn = lru_cache(maxsize)(function), threading.Lock()
        self.cache_clear = self._cached.cache_clear

    def __call__(self, *arguments: Hashable) -> T:
        with self._turn:
            return self._cached(*arguments)

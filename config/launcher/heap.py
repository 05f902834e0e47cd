"""Keeps glibc from holding on to the memory of indexes and fits that have been replaced."""

import ctypes
import gc
import platform
import threading
import time

M_ARENA_MAX = -8
TRIM_SECONDS = 5


def keep_lean() -> None:
    """Call it in a new process, before it has threads."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        # Or each thread that ever builds an index keeps room for one. The GIL has them take turns.
        libc.mallopt(M_ARENA_MAX, 1)
        threading.Thread(target=_keep_trimming, args=[libc], daemon=True).start()


def _keep_trimming(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_SECONDS)
        # A few old requests, in cycles, can hold a whole catalogue that has been replaced.
        if any(gc.get_count()[1:]):
            gc.collect()
        libc.malloc_trim(0)

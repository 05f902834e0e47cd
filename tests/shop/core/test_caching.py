import threading
from concurrent.futures import ThreadPoolExecutor

from shop.core.caching import Once


def test_threads_that_ask_together_share_one_result():
    asking = threading.Barrier(4)

    @Once
    def build(size):
        return [each * each for each in range(size)]

    def ask(size):
        asking.wait()
        return build(size)

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, 4 * [500_000])
    assert all(each is first for each in others)
    assert build(2) == [0, 1]

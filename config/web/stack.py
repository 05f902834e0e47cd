"""Gives each request one piece of Python's stack that is large enough for all its templates.

CPython maps its stack in pieces of 16 KB, and unmaps each on returning from it. A loop that calls
across the end of one pays for both on every turn, which can be a quarter of a page's time
(python/cpython#142183).
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# A frame of this many words gets a piece of twice its size.
FRAME_WORDS = 2**15


def stack_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        return get_response(request)

    middleware.__code__ = middleware.__code__.replace(co_stacksize=FRAME_WORDS)
    return middleware

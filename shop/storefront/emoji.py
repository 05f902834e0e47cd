from functools import lru_cache

from django.conf import settings
from django.utils.module_loading import import_string

from shop.catalogue.snapshot import DEFAULT_EMOJI, Shelf


def emoji_for(name: str, shelf: Shelf) -> str:
    """The grocer's for its category; else what its name, or then a category's, suggests."""
    return shelf.emoji if shelf.emoji != DEFAULT_EMOJI else _guess(name, *reversed(shelf.names))


@lru_cache(maxsize=8192)
def _guess(*names: str) -> str:
    guesses = map(import_string(settings.EMOJI_GUESSER), names)
    return next(filter(None, guesses), DEFAULT_EMOJI)

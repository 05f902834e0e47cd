"""The shop has one language. It chooses search's stemmer, and the words of pages and mail."""

from functools import cache

import Stemmer
from babel import Locale
from django.conf import settings

# Where Snowball's name is not the Unicode CLDR's, or Django translates a variety of the language.
CODES = {"norwegian": "nb", "sesotho": "st"}


def language_names() -> list[str]:
    """Snowball's, less its second stemmers for English and Dutch."""
    return [name for name in Stemmer.algorithms() if "porter" not in name]


@cache
def language_code(name: str) -> str:
    codes = {title.lower(): code for code, title in Locale("en").languages.items()}
    return (codes | CODES | {"english": settings.LANGUAGE_CODE})[name]

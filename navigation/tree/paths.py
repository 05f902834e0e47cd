"""A node's address: the attribute constraints that lead to it, and the same as a URL path."""

import hashlib
import re
import unicodedata
from typing import NamedTuple, TypeAlias

CATEGORY = "category"
# The value of every product that lacks an attribute. No slug holds an underscore.
REMAINDER = "_none"
MAX_DEPTH = 12
MAX_SLUG_LENGTH = 60

_WORD = re.compile(r"[^\W_]+(?:\.[^\W_]+)*")
_INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_SPELLING = str.maketrans({"&": " and ", "'": None, "\N{RIGHT SINGLE QUOTATION MARK}": None})
_SEGMENT = re.compile(r"([\w.~-]+):([\w.~-]+)")


class UnknownPathError(LookupError):
    """The path is malformed or too deep, or no product on sale is there."""


class Constraint(NamedTuple):
    """Both are slugs. Each `category` in a path is one level below the one before it."""

    attribute: str
    value: str


Path: TypeAlias = tuple[Constraint, ...]


def slug(text: str) -> str:
    """A URL-safe name that depends on the text alone, so no other product can change it.

    Spellings of one thing ("Gluten-free", "gluten free") share a slug, and so a branch. Where
    the slug drops anything else ("1/2 l", "2%"), a digest keeps it apart from its lookalikes.
    """
    folded = unicodedata.normalize("NFC", text.casefold()).translate(_SPELLING)
    folded = " ".join(_INNER_HYPHEN.sub(" ", folded).split())
    words = _WORD.findall(folded)
    readable = "-".join(words)[:MAX_SLUG_LENGTH]
    if words and readable.replace("-", " ") == folded:
        return readable
    return f"{readable}~{hashlib.blake2s(folded.encode(), digest_size=3).hexdigest()}"


def path_to_url(path: Path) -> str:
    """Such as `category:dairy/brand:acme`, not yet percent-encoded. The root is ""."""
    return "/".join(f"{attribute}:{value}" for attribute, value in path)


def url_to_path(url: str) -> Path:
    """The inverse of `path_to_url`. Whether any product is there is for the tree to say."""
    url = url.strip("/")
    segments = url.split("/", MAX_DEPTH) if url else []
    if len(segments) > MAX_DEPTH:
        raise UnknownPathError(f"A path has at most {MAX_DEPTH} steps.")
    path = []
    for segment in segments:
        match = _SEGMENT.fullmatch(segment)
        if match is None:
            raise UnknownPathError("Each step of a path is attribute:value.")
        path.append(Constraint(*match.groups()))
    return tuple(path)

"""Reading the body of an API call. What PostgreSQL or Python would choke on stops here."""

import json
import math
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework import status
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import BaseParser

# A view that needs more sets its own `max_body_bytes`.
MAX_BODY_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_DIGITS = 30
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class TooLarge(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_code = "too_large"


class JSONParser(BaseParser):
    """Not REST framework's, whose size limit is the same for every view."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        assert parser_context
        limit = getattr(parser_context["view"], "max_body_bytes", MAX_BODY_BYTES)
        if int(parser_context["request"].META["CONTENT_LENGTH"]) > limit:
            raise TooLarge(_("The body may be %d bytes at most.") % limit)
        try:
            text = stream.read().decode("utf-8-sig")
            data = json.loads(text, parse_int=_integer, parse_float=_float, parse_constant=_float)
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            raise ParseError(_("The body is not JSON in UTF-8: %s") % error) from error
        _check(data)
        return data


def _integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise _out_of_range()
    return int(digits)


def _float(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise _out_of_range()
    return number


def _check(value: Any, depth: int = 0) -> None:
    if isinstance(value, str):
        if _NOT_TEXT.search(value):
            raise ParseError(_("Text may hold no NUL character and no half of a surrogate pair."))
    elif isinstance(value, list | dict):
        if depth == MAX_DEPTH:
            raise _too_deep()
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth + 1)


def _too_deep() -> ParseError:
    return ParseError(_("The body may be nested %d deep at most.") % MAX_DEPTH)


def _out_of_range() -> ParseError:
    return ParseError(_("A number is out of range."))

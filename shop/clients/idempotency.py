"""`Idempotency-Key`: a call that is sent again gets its first answer, and does nothing twice."""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from shop.accounts.models import account_of
from shop.clients.models import Answer
from shop.core.errors import Refusal

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(days=1)
MAX_ANSWERS = 1000
_KEY = re.compile(r"^[!-~]{1,200}$")
_PARAMETER = OpenApiParameter(
    HEADER,
    location=OpenApiParameter.HEADER,
    pattern=_KEY.pattern,
    description="Make one up, such as a UUID. Sent again with it, the call gets its first answer.",
)

Handler = Callable[..., Response]


def idempotent(handler: Handler) -> Handler:
    """For a view's method that needs an account, and whose work fits in one transaction.

    A call that raises leaves its key unused, as it leaves everything else.
    """

    @extend_schema(parameters=[_PARAMETER])
    @wraps(handler)
    def once(view: Any, request: Request, *args: Any, **kwargs: Any) -> Response:
        if (key := request.headers.get(HEADER)) is None:
            return handler(view, request, *args, **kwargs)
        if not _KEY.fullmatch(key):
            raise ValidationError({HEADER: [_("Use 1 to 200 visible ASCII characters.")]})
        return _answer(request, key, lambda: handler(view, request, *args, **kwargs))

    return once


def _answer(request: Request, key: str, work: Callable[[], Response]) -> Response:
    answers = account_of(request).api_answers
    call = json.dumps([request.method, request.path_info, request.data], sort_keys=True)
    question = hashlib.sha256(call.encode()).hexdigest()
    with transaction.atomic():
        # A duplicate waits here, on the unique index, until the first has committed or failed.
        answer, is_first = answers.get_or_create(key=key, defaults={"question": question})
        if is_first:
            response = work()
            answer.status = response.status_code
            answer.body = json.dumps(response.data, cls=JSONEncoder)
            answer.save(update_fields=["status", "body"])
            Answer.objects.filter(pk__in=answers.order_by("-pk")[MAX_ANSWERS:]).delete()
            return response
    if answer.question != question:
        raise Refusal("key_reused", _("This key has been used for another request."))
    return Response(json.loads(answer.body), answer.status, headers={"Idempotent-Replayed": "true"})

"""The OpenAPI schema: what every operation shares, and the view that serves it."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular import openapi, renderers
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request

from shop.clients.scopes import needed_scope
from shop.core.api import ErrorSerializer

ERRORS = {
    "400": "The input is wrong.",
    "401": "The token is missing, unknown or has ended.",
    "403": "The token lacks the scope, the account the permission, or the session its CSRF header.",
    "404": "There is no such thing, or it is another household's.",
    "429": "Too many calls. `Retry-After` says how many seconds to wait.",
}
WRITE_ERRORS = {"409": "The shop refuses; `code` says why."}
BODY_ERRORS = {"413": "The body is too large.", "415": "The body is of another type."}
_RENDERERS: dict[str, type[BaseRenderer]] = {
    renderer.media_type: renderer
    for renderer in (JSONRenderer, renderers.OpenApiJsonRenderer, renderers.OpenApiYamlRenderer)
}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        """With the errors that any call can meet, and the scope that this one needs."""
        if (operation := super().get_operation(*args, **kwargs)) is None:
            return None
        errors = ERRORS | (BODY_ERRORS if "requestBody" in operation else {})
        responses = operation["responses"]
        if self.method not in SAFE_METHODS or "409" in responses:
            errors |= WRITE_ERRORS
        error = {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}
        for status, description in errors.items():
            responses[status] = {"description": description, "content": {"application/json": error}}
        takes_token = any("token" in option for option in operation.get("security", ()))
        if takes_token and (scope := needed_scope(self.path, self.method)):
            about = f"{operation.get('description', '')}\n\nA token needs the scope `{scope}`."
            operation["description"] = about.lstrip()
        return operation


class SchemaView(views.APIView):
    authentication_classes = []
    permission_classes = []
    renderer_classes = list(_RENDERERS.values())

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        media_type = request.accepted_renderer.media_type
        return HttpResponse(_rendered(media_type), content_type=media_type)


@cache
def _rendered(media_type: str) -> str | bytes:
    """Once a process: it takes a second, and anyone may ask."""
    schema = SchemaGenerator().get_schema(public=True)
    return _RENDERERS[media_type]().render(schema, renderer_context={})

"""What every endpoint shares: serializers, money and errors."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions, serializers, status, views
from rest_framework.response import Response

from shop.core.current import current_shop
from shop.core.errors import Refusal, TooFast
from shop.core.representation import Quick

Plain = Quick[Any]


class Money(serializers.DecimalField):
    """Minor units inside, a decimal string of major units outside."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=14, decimal_places=4, **options)

    def to_representation(self, value: Any) -> str:
        return str(current_shop().money.major(value))

    def to_internal_value(self, data: Any) -> Any:
        major: Decimal = super().to_internal_value(data)
        try:
            return current_shop().money.minor(major)
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.") from error


class ErrorSerializer(Plain):
    code = serializers.CharField()
    detail = serializers.CharField()
    errors_by_field = serializers.DictField(required=False)


def or_refused(success: Any, code: int = status.HTTP_200_OK) -> dict[int, Any]:
    """For the schema of an endpoint that runs a business action."""
    return {code: success, 400: ErrorSerializer, 409: ErrorSerializer}


def validated(
    serializer: type[serializers.Serializer[Any]], data: Any, **context: Any
) -> dict[str, Any]:
    bound = serializer(data=data, context=context)
    bound.is_valid(raise_exception=True)
    values: dict[str, Any] = bound.validated_data
    return values


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"code", "detail"}`; one about the input also has `errors_by_field`."""
    if isinstance(error, Refusal):
        body = {"code": error.code, "detail": error.message}
        if isinstance(error, TooFast):
            wait = {"Retry-After": str(error.retry_after)}
            return Response(body, status.HTTP_429_TOO_MANY_REQUESTS, headers=wait)
        return Response(body, status.HTTP_409_CONFLICT)
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    response = views.exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        by_field = serializers.as_serializer_error(error)
        response.data = {
            "code": "invalid",
            "detail": error.default_detail,
            "errors_by_field": by_field,
        }
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": detail}
    return response

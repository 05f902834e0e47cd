from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.credentials import require_password
from shop.accounts.credentials_api import PasswordSerializer
from shop.accounts.models import account_of, household_of
from shop.core.api import Plain, or_refused, validated
from shop.privacy.download import download
from shop.privacy.erasure import delete_account
from shop.privacy.personalisation import set_left_out, set_personalised


class PersonalisationSerializer(Plain):
    personalised = serializers.BooleanField()


class PersonalisationView(views.APIView):
    @extend_schema(responses=PersonalisationSerializer)
    def get(self, request: Request) -> Response:
        """Whether the shop learns from the household's orders."""
        return Response(PersonalisationSerializer(household_of(request)).data)

    @extend_schema(
        request=PersonalisationSerializer, responses=or_refused(PersonalisationSerializer)
    )
    def put(self, request: Request) -> Response:
        """Switching it off deletes the household's model."""
        data = validated(PersonalisationSerializer, request.data)
        set_personalised(household_of(request), **data)
        return Response(data)


class LeftOutView(views.APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Do not learn from this order."""
        return self._set(request, pk, left_out=True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Learn from this order again."""
        return self._set(request, pk, left_out=False)

    def _set(self, request: Request, pk: int, *, left_out: bool) -> Response:
        set_left_out(get_object_or_404(household_of(request).orders, pk=pk), left_out=left_out)
        return Response(status=status.HTTP_204_NO_CONTENT)


class DownloadView(views.APIView):
    @extend_schema(request=None, responses={200: OpenApiTypes.OBJECT})
    def post(self, request: Request) -> HttpResponse:
        """All that the shop holds on the account and its household."""
        return download(account_of(request), timezone.now())


class DeleteAccountView(views.APIView):
    @extend_schema(request=PasswordSerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Delete the account for good."""
        user = account_of(request)
        require_password(user, **validated(PasswordSerializer, request.data))
        delete_account(user, timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)

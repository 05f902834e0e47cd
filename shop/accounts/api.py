from typing import Any

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, generics, serializers, status, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import ApiToken, Household, User, household_of
from shop.accounts.tokens import BearerAuthentication, issue_token
from shop.catalogue.allergens import Allergen
from shop.core.api import ErrorSerializer, Plain, validated


class SignInSerializer(Plain):
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class TokenSerializer(Plain):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer TOKEN`.")


class TokensView(views.APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=SignInSerializer, responses={201: TokenSerializer, 400: ErrorSerializer})
    def post(self, request: Request) -> Response:
        """Sign in. Failed attempts are limited as on the sign-in page."""
        credentials = validated(SignInSerializer, request.data)
        try:
            user = get_adapter().authenticate(request._request, **credentials)
        except ValidationError as error:
            raise exceptions.Throttled(detail=error.messages[0]) from error
        if not isinstance(user, User):
            raise exceptions.ValidationError(_("The email address or the password is wrong."))
        return Response({"token": issue_token(user)}, status.HTTP_201_CREATED)


class CurrentTokenView(views.APIView):
    authentication_classes = [BearerAuthentication]

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out."""
        assert isinstance(request.auth, ApiToken)
        request.auth.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class HouseholdSerializer(serializers.ModelSerializer[Household]):
    allergens = serializers.ListField(
        child=serializers.ChoiceField(Allergen.choices), max_length=len(Allergen)
    )

    class Meta:
        model = Household
        fields = ["allergens"]

    def update(self, instance: Household, validated_data: dict[str, Any]) -> Household:
        instance.allergens = sorted(set(validated_data.get("allergens", instance.allergens)))
        instance.save(update_fields=["allergens"])
        return instance


class HouseholdView(generics.RetrieveUpdateAPIView[Household]):
    """The allergens that the household wants to be warned about."""

    serializer_class = HouseholdSerializer

    def get_object(self) -> Household:
        return household_of(self.request)

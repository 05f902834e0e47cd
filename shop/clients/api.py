from django.contrib.auth.signals import user_logged_in
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status, views
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.forms import MAX_PASSWORD
from shop.accounts.models import User, account_of
from shop.clients.authentication import BearerAuthentication
from shop.clients.models import ApiToken
from shop.clients.scopes import SHOPPER_SCOPES, Scope
from shop.clients.tokens import WrongPassword, check_password, issue_token, tokens_of
from shop.core.api import Plain, validated


class SignInSerializer(Plain):
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(max_length=MAX_PASSWORD, trim_whitespace=False)
    name = serializers.CharField(max_length=100, allow_blank=True, default="")
    scopes = serializers.ListField(
        child=serializers.ChoiceField(Scope.choices),
        min_length=1,
        max_length=len(Scope),
        default=[scope.value for scope in SHOPPER_SCOPES],
    )
    expires_at = serializers.DateTimeField(allow_null=True, default=None)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "scopes", "created_at", "expires_at", "last_used_at"]
        read_only_fields = fields


class NewTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(
        help_text="Send it as `Authorization: Bearer TOKEN`. It is never shown again."
    )

    class Meta(TokenSerializer.Meta):
        fields = ["token", *TokenSerializer.Meta.fields]

    def get_token(self, token: ApiToken) -> str:
        return str(self.context["secret"])


class OwnTokens(generics.GenericAPIView[ApiToken]):
    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return tokens_of(account_of(self.request))


class TokensView(OwnTokens, generics.ListAPIView[ApiToken]):
    """The account's tokens that still work."""

    def get_permissions(self) -> list[BasePermission]:
        return [AllowAny() if self.request.method == "POST" else IsAuthenticated()]

    def perform_authentication(self, request: Request) -> None:
        # Signing in goes by the password alone, whatever ended token the client still sends.
        if request.method == "POST":
            request.authenticators = ()
        super().perform_authentication(request)

    @extend_schema(request=SignInSerializer, responses={201: NewTokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Sign in. Failed attempts are limited as on the sign-in page."""
        wanted = validated(SignInSerializer, request.data)
        try:
            user = check_password(request._request, wanted.pop("email"), wanted.pop("password"))
        except WrongPassword as refusal:
            raise serializers.ValidationError(refusal.message) from refusal
        token, secret = issue_token(user, **wanted)
        # As on the sign-in page, what the guest chose goes to the household.
        user_logged_in.send(User, request=request._request, user=user)
        body = NewTokenSerializer(token, context={"secret": secret}).data
        return Response(body, status.HTTP_201_CREATED)


class TokenView(OwnTokens, generics.DestroyAPIView[ApiToken]):
    """Revoke one of the account's tokens."""


class CurrentTokenView(views.APIView):
    authentication_classes = [BearerAuthentication]

    @extend_schema(responses=TokenSerializer)
    def get(self, request: Request) -> Response:
        """The token that makes this call."""
        assert isinstance(request.auth, ApiToken)
        return Response(TokenSerializer(request.auth).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out."""
        assert isinstance(request.auth, ApiToken)
        request.auth.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)

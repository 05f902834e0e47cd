from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts import credentials, signing_up, verification
from shop.accounts.forms import MAX_PASSWORD
from shop.accounts.models import User, account_of
from shop.core.api import Plain, or_refused, validated
from shop.core.rates import client_of


def _password(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        max_length=MAX_PASSWORD, trim_whitespace=False, help_text=help_text
    )


class AccountSerializer(serializers.ModelSerializer[User]):
    verified = serializers.BooleanField(source="is_verified")

    class Meta:
        model = User
        fields = ["email", "verified", "date_joined"]


class EmailSerializer(Plain):
    email = serializers.EmailField(max_length=254)


class PasswordSerializer(Plain):
    password = _password("The current one.")


class KeySerializer(Plain):
    key = serializers.CharField(max_length=1000, help_text="The last step of the mailed link.")


class SignUpSerializer(EmailSerializer):
    password = _password("At least 8 characters.")


class FinishSignUpSerializer(KeySerializer):
    password = _password("At least 8 characters.")


class NewAddressSerializer(EmailSerializer, PasswordSerializer):
    pass


class NewPasswordSerializer(PasswordSerializer):
    new_password = _password("At least 8 characters.")


class ResetSerializer(KeySerializer):
    new_password = _password("At least 8 characters.")
    start_afresh = serializers.BooleanField(
        default=False, help_text="For an unverified account that someone else made."
    )


class GuestActionView(views.APIView):
    authentication_classes = []
    permission_classes = [AllowAny]


class SignUpView(GuestActionView):
    @extend_schema(
        request=SignUpSerializer, responses={**or_refused(AccountSerializer, 201), 202: None}
    )
    def post(self, request: Request) -> Response:
        """Sign up.

        A shop that can send mail answers 202 for any address, keeps no password, and mails a key.
        Any other answers 201, and the account can get a token and shop at once.
        """
        user = signing_up.sign_up(client_of(request), **validated(SignUpSerializer, request.data))
        if user is None:
            return Response(status=status.HTTP_202_ACCEPTED)
        return Response(AccountSerializer(user).data, status.HTTP_201_CREATED)


class FinishSignUpView(GuestActionView):
    @extend_schema(request=FinishSignUpSerializer, responses=or_refused(AccountSerializer, 201))
    def post(self, request: Request) -> Response:
        """After a 202: make the account, with its address verified."""
        user = signing_up.finish_sign_up(**validated(FinishSignUpSerializer, request.data))
        return Response(AccountSerializer(user).data, status.HTTP_201_CREATED)


class AccountView(views.APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """The caller's account."""
        return Response(AccountSerializer(account_of(request)).data)


class VerifyView(views.APIView):
    @extend_schema(request=KeySerializer, responses=or_refused(AccountSerializer))
    def post(self, request: Request) -> Response:
        """Confirm the account's address, or its new one."""
        key = validated(KeySerializer, request.data)["key"]
        user = verification.confirm_address(account_of(request), key)
        return Response(AccountSerializer(user).data)


class ResendView(views.APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mail another link, unless the address is verified."""
        verification.send_verification(account_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class NewAddressView(views.APIView):
    @extend_schema(request=NewAddressSerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Mail a link to a new address. It takes over once it is confirmed."""
        user, data = account_of(request), validated(NewAddressSerializer, request.data)
        credentials.require_password(user, data["password"])
        verification.request_new_address(user, data["email"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class NewPasswordView(views.APIView):
    @extend_schema(request=NewPasswordSerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Change the password. Every token and session ends, the caller's too."""
        user, data = account_of(request), validated(NewPasswordSerializer, request.data)
        credentials.require_password(user, data["password"])
        credentials.change_password(user, data["new_password"])
        return Response(status=status.HTTP_204_NO_CONTENT)


class RequestResetView(GuestActionView):
    @extend_schema(request=EmailSerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Mail a link, if the address has an account. The answer does not say whether it has."""
        credentials.request_reset(client_of(request), **validated(EmailSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ResetView(GuestActionView):
    @extend_schema(request=ResetSerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Choose a new password."""
        credentials.reset_password(client_of(request), **validated(ResetSerializer, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, permissions, serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.credentials_api import EmailSerializer, KeySerializer
from shop.accounts.models import Household, User, account_of, household_of
from shop.core.api import or_refused, validated
from shop.members import invitations, membership
from shop.members.attaching import attach_by_hand
from shop.members.models import Invitation


class MemberSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "email", "member_since"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ["id", "email", "expires_at"]


class MembersView(generics.ListAPIView[User]):
    """Those who share the household. The first is its host."""

    queryset = User.objects.none()
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[User]:
        return membership.members_of(household_of(self.request))


class MemberView(views.APIView):
    @extend_schema(responses=or_refused(None, 204))
    def delete(self, request: Request, pk: int) -> Response:
        """Leave, with the caller's own id. The host can also remove another member."""
        user = account_of(request)
        membership.remove(get_object_or_404(user.household.members, pk=pk), by=user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class InvitationsView(generics.ListAPIView[Invitation]):
    """The household's open invitations."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        own = Invitation.objects.filter(household=household_of(self.request))
        return own.open_at(timezone.now())

    @extend_schema(request=EmailSerializer, responses=or_refused(InvitationSerializer, 201))
    def post(self, request: Request) -> Response:
        """Mail an invitation. The caller's own address must be verified."""
        email = validated(EmailSerializer, request.data)["email"]
        invitation = invitations.invite(account_of(request), email, timezone.now())
        return Response(InvitationSerializer(invitation).data, status.HTTP_201_CREATED)


class InvitationView(views.APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw it."""
        invitations.revoke(get_object_or_404(Invitation, household=household_of(request), pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class JoinView(views.APIView):
    @extend_schema(request=KeySerializer, responses=or_refused(None, 204))
    def post(self, request: Request) -> Response:
        """Accept an invitation to the caller's address. Their cart and history come along."""
        key = validated(KeySerializer, request.data)["key"]
        invitations.accept(account_of(request), key, timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)


class MayChangeHouseholds(permissions.IsAdminUser):
    def has_permission(self, request: Request, view: Any) -> bool:
        is_staff = super().has_permission(request, view)
        return is_staff and request.user.has_perm("accounts.change_household")


class AttachView(views.APIView):
    permission_classes = [MayChangeHouseholds]

    @extend_schema(request=EmailSerializer, responses=or_refused(None, 204))
    def post(self, request: Request, reference: str) -> Response:
        """Give an imported household's history to the account with this address. It is logged."""
        email = validated(EmailSerializer, request.data)["email"]
        household = get_object_or_404(Household, reference=reference)
        attach_by_hand(household, email, by=account_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

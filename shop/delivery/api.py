from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import household_of
from shop.core.api import Money, Plain
from shop.delivery.addresses import save_address
from shop.delivery.models import Address, Method
from shop.delivery.slots import openings


class WindowSerializer(Plain):
    method = serializers.ChoiceField(Method.choices)
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()


class SlotSerializer(WindowSerializer):
    key = serializers.CharField()
    cutoff_at = serializers.DateTimeField()
    fee = Money()
    places_left = serializers.IntegerField()


class SlotsView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=SlotSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The delivery and collection slots of the next two weeks."""
        return Response(SlotSerializer(openings(timezone.now()), many=True).data)


class AddressSerializer(serializers.ModelSerializer[Address]):
    class Meta:
        model = Address
        fields = ["id", "recipient", "street", "city", "postcode", "phone"]

    def create(self, validated_data: dict[str, Any]) -> Address:
        return save_address(
            Address(household=household_of(self.context["request"]), **validated_data)
        )


class AddressViewSet(viewsets.ModelViewSet[Address]):
    """The household's saved addresses, the one used last first."""

    queryset = Address.objects.none()
    serializer_class = AddressSerializer
    pagination_class = None

    def get_queryset(self) -> QuerySet[Address]:
        return household_of(self.request).addresses.all()

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import household_of
from shop.core.api import Money, Plain, validated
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


class SlotFilterSerializer(Plain):
    method = serializers.ChoiceField(Method.choices, required=False)


class SlotsView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[SlotFilterSerializer], responses=SlotSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The delivery and collection slots of the next two weeks."""
        method = validated(SlotFilterSerializer, request.query_params).get("method")
        slots = [each for each in openings(timezone.now()) if method in (None, each.method)]
        return Response(SlotSerializer(slots, many=True).data)


class AddressSerializer(serializers.ModelSerializer[Address]):
    class Meta:
        model = Address
        fields = ["id", "recipient", "street", "city", "postcode", "phone"]

    def create(self, validated_data: dict[str, Any]) -> Address:
        return save_address(
            Address(household=household_of(self.context["request"]), **validated_data)
        )


class OwnAddress(serializers.PrimaryKeyRelatedField[Address]):
    queryset = Address.objects.none()

    def __init__(self) -> None:
        super().__init__(default=None, allow_null=True, pk_field=serializers.IntegerField())

    def get_queryset(self) -> QuerySet[Address]:
        return household_of(self.context["request"]).addresses.all()


class AddressViewSet(viewsets.ModelViewSet[Address]):
    """The household's saved addresses, the one used last first."""

    queryset = Address.objects.none()
    serializer_class = AddressSerializer
    pagination_class = None

    def get_queryset(self) -> QuerySet[Address]:
        return household_of(self.request).addresses.all()

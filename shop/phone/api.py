from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import Household
from shop.cart.api import CodeSerializer, ItemSerializer, QuoteInputSerializer
from shop.core.api import Money, or_refused, validated
from shop.delivery.api import AddressSerializer
from shop.delivery.models import Address
from shop.fulfilment.access import staff_endpoint
from shop.orders.api.serializers import OrderSerializer, PayableSerializer, SlotChoiceSerializer
from shop.phone.ordering import TAKE_ORDERS, Call, estimate, take_order


class CallSerializer(QuoteInputSerializer, SlotChoiceSerializer):
    household = serializers.CharField(max_length=100, help_text="Its reference.")
    new_household = serializers.BooleanField(default=False, help_text="Create it with the order.")
    address = AddressSerializer(
        required=False, help_text="Saved for the household. Leave it out for the one used last."
    )
    note = serializers.CharField(max_length=500, default="", allow_blank=True)
    age_confirmed = serializers.BooleanField(default=False)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        reference = data["household"]
        if data.pop("new_household"):
            data["household"], last_used = Household(reference=reference), None
        elif household := Household.objects.filter(reference=reference).first():
            data["household"], last_used = household, household.addresses.first()
        else:
            raise serializers.ValidationError({"household": _("There is no such household.")})
        data["address"] = Address(**data["address"]) if "address" in data else last_used
        data["quantities"] = data.pop("lines")
        return data


class ConfirmedCallSerializer(CallSerializer):
    key = serializers.UUIDField(help_text="Make one up for each order. A repeat gives the same.")
    total = Money(help_text="The total that the caller agreed to.")


class EstimateSerializer(PayableSerializer):
    lines = ItemSerializer(source="contents.items", many=True)
    codes = CodeSerializer(source="contents.code_notes", many=True)
    below_minimum = Money(source="contents.below_minimum")


class EstimateView(views.APIView):
    permission_classes = staff_endpoint(TAKE_ORDERS)

    @extend_schema(request=CallSerializer, responses=or_refused(EstimateSerializer))
    def post(self, request: Request) -> Response:
        """What an order for a household would come to. It stores nothing."""
        call = Call(**validated(CallSerializer, request.data))
        return Response(EstimateSerializer(estimate(call, timezone.now())).data)


class PhoneOrderView(views.APIView):
    permission_classes = staff_endpoint(TAKE_ORDERS)

    @extend_schema(
        request=ConfirmedCallSerializer,
        responses=or_refused(OrderSerializer, status.HTTP_201_CREATED),
    )
    def post(self, request: Request) -> Response:
        """Place an order for a household."""
        data = validated(ConfirmedCallSerializer, request.data)
        agreed = {"key": data.pop("key"), "total": data.pop("total")}
        order = take_order(Call(**data), timezone.now(), **agreed)
        order.refresh_from_db()
        return Response(OrderSerializer(order).data, status.HTTP_201_CREATED)

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.core.api import Money
from shop.core.current import current_shop
from shop.core.models import Shop


class ShopSerializer(serializers.ModelSerializer[Shop]):
    minimum_order = Money()
    delivery_fee = Money()
    collection_fee = Money()

    class Meta:
        model = Shop
        fields = [
            "name",
            "currency",
            "time_zone",
            "units",
            "prices_include_tax",
            "minimum_order",
            "delivery_fee",
            "collection_fee",
            "collection_address",
        ]


class ShopView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=ShopSerializer)
    def get(self, request: Request) -> Response:
        """The shop's currency, units and fees."""
        return Response(ShopSerializer(current_shop()).data)

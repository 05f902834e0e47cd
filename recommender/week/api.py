from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.week.needs import your_week
from shop.cart.visit import Visit
from shop.core.api import Plain
from shop.storefront.api import ProductSerializer


class NeedSerializer(Plain):
    product = ProductSerializer(source="tile")
    quantity = serializers.IntegerField(source="tile.suggested")
    probability = serializers.FloatField()


class ForecastSerializer(Plain):
    catching_up = serializers.BooleanField(help_text="The latest order is not in it yet.")
    items = NeedSerializer(many=True)


class ForecastView(views.APIView):
    @extend_schema(responses=ForecastSerializer)
    def get(self, request: Request) -> Response:
        """What the household will probably order next, likeliest first."""
        advisor = Visit.of(request).part(Advisor)
        forecast = {"catching_up": advisor.is_catching_up, "items": your_week(advisor)}
        return Response(ForecastSerializer(forecast).data)

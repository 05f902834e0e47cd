from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.offers.choosing import present, rank_offers
from shop.cart.visit import Visit
from shop.core.api import Plain
from shop.storefront.api import ProductSerializer


class OfferSerializer(Plain):
    promotion = serializers.IntegerField(source="promotion_id")
    name = serializers.CharField()
    reason = serializers.CharField(source="tile.reason")
    score = serializers.FloatField()
    product = ProductSerializer(source="tile")


class OffersView(generics.GenericAPIView[Any]):
    permission_classes = [AllowAny]
    serializer_class = OfferSerializer

    @extend_schema(responses=OfferSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The open promotions, ranked for the caller's cart."""
        advisor = Visit.of(request).part(Advisor)
        suggestions = present(advisor, self.paginate_queryset(rank_offers(advisor)) or ())
        return self.get_paginated_response(OfferSerializer(suggestions, many=True).data)

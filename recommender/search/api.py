from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.retrieval.text import TooLongError
from recommender.search.matching import match_list, search
from shop.cart.visit import Visit
from shop.core.api import ErrorSerializer, Plain, validated
from shop.storefront.api import ProductSerializer


@contextmanager
def _within_limits(field: str) -> Iterator[None]:
    try:
        yield
    except TooLongError as error:
        raise serializers.ValidationError({field: [str(error)]}) from error


class QuerySerializer(Plain):
    q = serializers.CharField()


class SearchView(generics.GenericAPIView[Any]):
    permission_classes = [AllowAny]
    serializer_class = ProductSerializer

    @extend_schema(parameters=[QuerySerializer], responses=ProductSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Products for a query, best first. Typing errors are corrected."""
        advisor = Visit.of(request).part(Advisor)
        with _within_limits("q"):
            hits = search(advisor, validated(QuerySerializer, request.query_params)["q"])
        tiles = advisor.tiles(self.paginate_queryset(hits.rows.tolist()) or ())
        return self.get_paginated_response(ProductSerializer(tiles, many=True).data)


class ListTextSerializer(Plain):
    text = serializers.CharField(allow_blank=True)


class SuggestedSerializer(ProductSerializer):
    quantity = serializers.IntegerField(source="suggested")


class EntrySerializer(Plain):
    text = serializers.CharField(source="entry.text")
    corrected = serializers.CharField(source="hits.corrected", allow_null=True)
    matches = SuggestedSerializer(source="tiles", many=True)


class MatchedListSerializer(Plain):
    entries = EntrySerializer(many=True)


class ListMatchView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        request=ListTextSerializer, responses={200: MatchedListSerializer, 400: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Split a shopping list into entries, each with its matches, best first."""
        text = validated(ListTextSerializer, request.data)["text"]
        with _within_limits("text"):
            entries = match_list(Visit.of(request).part(Advisor), text)
        return Response(MatchedListSerializer({"entries": entries}).data)

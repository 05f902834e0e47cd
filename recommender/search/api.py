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
from recommender.search.matching import search, suggest
from shop.cart.visit import Visit
from shop.core.api import ErrorSerializer, Plain, validated
from shop.storefront.api import ProductSerializer


@contextmanager
def within_limits(field: str) -> Iterator[None]:
    try:
        yield
    except TooLongError as error:
        raise serializers.ValidationError({field: [str(error)]}) from error


class StartSerializer(Plain):
    q = serializers.CharField()


class QuerySerializer(StartSerializer):
    as_typed = serializers.BooleanField(default=False, help_text="Do not correct its spelling.")


class ResultsSerializer(Plain):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    corrected = serializers.CharField(allow_null=True, help_text="What was searched for instead.")
    results = ProductSerializer(many=True)


class SearchView(generics.GenericAPIView[Any]):
    permission_classes = [AllowAny]

    @extend_schema(
        parameters=[QuerySerializer], responses={200: ResultsSerializer, 400: ErrorSerializer}
    )
    def get(self, request: Request) -> Response:
        """Products for words, a SKU or a barcode, best first, in pages."""
        asked = validated(QuerySerializer, request.query_params)
        advisor = Visit.of(request).part(Advisor)
        with within_limits("q"):
            hits = search(advisor, asked["q"], as_typed=asked["as_typed"])
        tiles = advisor.tiles(self.paginate_queryset(hits.rows.tolist()) or ())
        response = self.get_paginated_response(ProductSerializer(tiles, many=True).data)
        response.data["corrected"] = hits.corrected
        return response


class CompletionsSerializer(Plain):
    phrases = serializers.ListField(child=serializers.CharField())
    products = ProductSerializer(many=True)


class SuggestionsView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        parameters=[StartSerializer], responses={200: CompletionsSerializer, 400: ErrorSerializer}
    )
    def get(self, request: Request) -> Response:
        """Phrases and products for a query that is still being typed."""
        start = validated(StartSerializer, request.query_params)["q"]
        with within_limits("q"):
            found = suggest(Visit.of(request).part(Advisor), start)
        return Response(CompletionsSerializer(found).data)

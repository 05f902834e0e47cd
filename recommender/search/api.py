from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, serializers, views, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.retrieval.text import TooLongError
from recommender.search.matching import Status, match_list, search, suggest
from recommender.search.models import Correction, SavedList
from recommender.search.services import remember, save_list
from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.catalogue.sizes import Measure
from shop.core.api import ErrorSerializer, Plain, or_refused, validated
from shop.storefront.api import ProductSerializer


@contextmanager
def _within_limits(field: str) -> Iterator[None]:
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
        advisor, asked = (
            Visit.of(request).part(Advisor),
            validated(QuerySerializer, request.query_params),
        )
        with _within_limits("q"):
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
        with _within_limits("q"):
            return Response(
                CompletionsSerializer(suggest(Visit.of(request).part(Advisor), start)).data
            )


class ListTextSerializer(Plain):
    text = serializers.CharField(allow_blank=True)


class OptionSerializer(ProductSerializer):
    quantity = serializers.IntegerField(source="suggested", help_text="Covers the entry's amount.")
    converted = serializers.BooleanField(help_text="False if one pack stands in for the amount.")
    doubt = serializers.CharField(help_text="Why not to add it unseen; else empty.")


class AskedAmountSerializer(Plain):
    count = serializers.IntegerField()
    size = serializers.FloatField(source="size.amount", allow_null=True, help_text="Of each one.")
    unit = serializers.ChoiceField(
        [measure.value for measure in Measure], source="size.measure", allow_null=True
    )


class EntrySerializer(Plain):
    text = serializers.CharField(source="entry.text")
    words = serializers.CharField(source="entry.query", help_text="The text less its amount.")
    amounts = AskedAmountSerializer(source="entry.amounts", many=True)
    corrected = serializers.CharField(source="hits.corrected", allow_null=True)
    status = serializers.ChoiceField([status.value for status in Status])
    remembered = serializers.BooleanField()
    matches = OptionSerializer(source="tiles", many=True)


class MatchedListSerializer(Plain):
    entries = EntrySerializer(many=True)


class ListMatchView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        request=ListTextSerializer, responses={200: MatchedListSerializer, 400: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Split a shopping list into entries, each with its matches, best first.

        Add an entry's first match unseen only if its status is `sure`.
        """
        text = validated(ListTextSerializer, request.data)["text"]
        with _within_limits("text"):
            entries = match_list(Visit.of(request).part(Advisor), text)
        return Response(MatchedListSerializer({"entries": entries}).data)


class SavedListSerializer(serializers.ModelSerializer[SavedList]):
    class Meta:
        model = SavedList
        fields = ["id", "name", "text"]


class _OwnRows(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet[Any],
):
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(household=household_of(self.request))


class SavedListViewSet(mixins.RetrieveModelMixin, _OwnRows):
    """The household's lists."""

    queryset = SavedList.objects.all()
    serializer_class = SavedListSerializer

    @extend_schema(responses=or_refused(SavedListSerializer, 201))
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Save a list, in place of any that has its name."""
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        with _within_limits("text"):
            serializer.instance = save_list(household_of(self.request), **serializer.validated_data)


class CorrectionSerializer(serializers.ModelSerializer[Correction]):
    sku = serializers.SlugRelatedField("sku", source="product", queryset=Product.objects.all())

    class Meta:
        model = Correction
        fields = ["id", "words", "sku"]


class CorrectionViewSet(_OwnRows):
    """Which product the household means by some words. A new one replaces the last."""

    queryset = Correction.objects.select_related("product")
    serializer_class = CorrectionSerializer

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        meant = {serializer.validated_data["words"]: serializer.validated_data["product"]}
        with _within_limits("words"):
            saved = remember(household_of(self.request), meant, timezone.now())
        if not saved:
            raise serializers.ValidationError({"words": ["Name a product, not only an amount."]})
        [serializer.instance] = saved

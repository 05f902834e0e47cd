from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, views, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.search.api import within_limits
from recommender.search.filling import Choice, fill_from_list
from recommender.search.matching import Status, match_list
from recommender.search.models import Correction, SavedList
from recommender.search.services import remember, save_list
from shop.accounts.models import household_of
from shop.cart.api import FilledCartSerializer, products_by_sku
from shop.cart.contents import Contents
from shop.cart.services import MAX_LINES
from shop.cart.visit import Visit
from shop.catalogue.models import MAX_GRAMS, Product
from shop.catalogue.sizes import Measure
from shop.core.api import ErrorSerializer, Plain, or_refused, validated
from shop.storefront.api import ProductSerializer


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
        with within_limits("text"):
            entries = match_list(Visit.of(request).part(Advisor), text)
        return Response(MatchedListSerializer({"entries": entries}).data)


class ListChoiceSerializer(Plain):
    text = serializers.CharField(help_text="An entry's, as /lists/match/ gives it.")
    sku = serializers.CharField(max_length=64, allow_null=True, help_text="Null skips the entry.")
    quantity = serializers.IntegerField(min_value=1, max_value=MAX_GRAMS, required=False)


class ListFillSerializer(ListTextSerializer):
    choices = serializers.ListField(
        child=ListChoiceSerializer(),
        max_length=MAX_LINES,
        default=list,
        help_text="Products in place of entries' best matches. Without a quantity, one step.",
    )

    def validate_choices(self, choices: list[dict[str, Any]]) -> dict[str, Choice]:
        products = products_by_sku(each["sku"] for each in choices if each["sku"])
        chosen = {}
        for each in choices:
            product = products.get(each["sku"])
            chosen[each["text"]] = Choice(
                product, each.get("quantity", product.step if product else 0)
            )
        return chosen


class FilledListSerializer(FilledCartSerializer):
    undecided = EntrySerializer(many=True, help_text="Left out: they have no sure match.")


class ListFillView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=ListFillSerializer, responses=FilledListSerializer)
    def post(self, request: Request) -> Response:
        """Have at least a list's sure matches, and the shopper's choices, in the cart.

        A household's choices are remembered, as on the list's page.
        """
        visit, asked = Visit.of(request), validated(ListFillSerializer, request.data)
        with within_limits("text"):
            filled = fill_from_list(visit.part(Advisor), **asked)
        cart = Contents.of(visit.cart, visit.till, visit.screen)
        return Response(FilledListSerializer({"cart": cart, **vars(filled)}).data)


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
    filter_backends = [filters.DjangoFilterBackend]

    def get_queryset(self) -> QuerySet[Any]:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset().none()
        return super().get_queryset().filter(household=household_of(self.request))


class SavedListViewSet(mixins.RetrieveModelMixin, _OwnRows):
    """The household's lists."""

    queryset = SavedList.objects.all()
    serializer_class = SavedListSerializer
    filterset_fields = ["name"]

    @extend_schema(responses=or_refused(SavedListSerializer, 201))
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Save a list, in place of any that has its name."""
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        with within_limits("text"):
            serializer.instance = save_list(household_of(self.request), **serializer.validated_data)


class CorrectionSerializer(serializers.ModelSerializer[Correction]):
    sku = serializers.SlugRelatedField("sku", source="product", queryset=Product.objects.all())

    class Meta:
        model = Correction
        fields = ["id", "words", "sku"]


class CorrectionFilter(filters.FilterSet):
    sku = filters.CharFilter("product__sku")


class CorrectionViewSet(_OwnRows):
    """Which product the household means by some words. A new one replaces the last."""

    queryset = Correction.objects.select_related("product")
    serializer_class = CorrectionSerializer
    filterset_class = CorrectionFilter

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        meant = {serializer.validated_data["words"]: serializer.validated_data["product"]}
        with within_limits("words"):
            saved = remember(household_of(self.request), meant, timezone.now())
        if not saved:
            raise serializers.ValidationError({"words": [_("Name a product, not only an amount.")]})
        [serializer.instance] = saved

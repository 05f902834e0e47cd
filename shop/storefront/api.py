from decimal import Decimal
from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.cart.api import WarningSerializer
from shop.cart.visit import Visit
from shop.catalogue.allergens import Allergen, Presence
from shop.catalogue.models import Category, Product, SoldBy
from shop.catalogue.snapshot import current_catalogue
from shop.core.api import Money, Plain
from shop.pricing.terms import Kind
from shop.storefront.tiles import Tile, load_tiles


class UnitPriceSerializer(Plain):
    amount = Money()
    per = serializers.CharField(help_text="kg, l, lb, qt or piece.")


class BadgeSerializer(Plain):
    promotion = serializers.IntegerField(source="offer.id")
    kind = serializers.ChoiceField([kind.value for kind in Kind], source="offer.kind")
    text = serializers.CharField()


class ProductSerializer(Plain):
    """Serialises a `Tile`."""

    sku = serializers.CharField(source="product.sku")
    name = serializers.CharField(source="product.name")
    brand = serializers.CharField(source="product.brand_name")
    size = serializers.CharField(source="product.size")
    category = serializers.ListField(child=serializers.CharField(), source="shelf.names")
    emoji = serializers.CharField()
    thumbnail = serializers.ImageField(source="product.thumbnail", allow_null=True)
    sold_by = serializers.ChoiceField(SoldBy.choices, source="product.sold_by")
    step = serializers.IntegerField(source="product.step", help_text="What one tap adds.")
    price = Money(help_text="Of one piece, kg or pound, after any price cut.")
    was = Money(allow_null=True, help_text="The price that it may be compared with.")
    unit_price = UnitPriceSerializer()
    offers = BadgeSerializer(source="badges", many=True)
    available = serializers.IntegerField(source="product.available")
    min_age = serializers.IntegerField(source="product.min_age", allow_null=True)
    warnings = WarningSerializer(source="warning", many=True)


class ProductDetailSerializer(ProductSerializer):
    description = serializers.CharField(source="product.description")
    barcode = serializers.CharField(source="product.barcode")
    photo = serializers.ImageField(source="product.photo", allow_null=True)
    ingredients = serializers.CharField(source="product.ingredients")
    labels = serializers.ListField(child=serializers.CharField(), source="product.labels")
    attributes = serializers.DictField(child=serializers.CharField(), source="product.attributes")
    tax_rate = serializers.DecimalField(6, 3, source="line.tax_rate")
    allergens = serializers.SerializerMethodField()

    @extend_schema_field(serializers.DictField(child=serializers.ChoiceField(Presence.choices)))
    def get_allergens(self, tile: Tile) -> dict[str, str]:
        return {name: tile.product.declaration.presence(name) for name in Allergen.values}


class ProductFilter(filters.FilterSet):
    sku = filters.CharFilter()
    barcode = filters.CharFilter()
    brand = filters.CharFilter("brand__name", "iexact")
    category = filters.NumberFilter(method="under", help_text="Its id; includes those below it.")
    label = filters.CharFilter(method="labelled")
    sold_by = filters.ChoiceFilter(choices=SoldBy.choices)
    in_stock = filters.BooleanFilter(method="stocked")

    def under(self, products: QuerySet[Product], name: str, pk: Decimal) -> QuerySet[Product]:
        shelves = current_catalogue().shelves
        return products.filter(category__in=[each for each in shelves if pk in shelves[each].ids])

    def labelled(self, products: QuerySet[Product], name: str, label: str) -> QuerySet[Product]:
        return products.filter(labels__contains=[label])

    def stocked(self, products: QuerySet[Product], name: str, wanted: bool) -> QuerySet[Product]:
        in_stock = Q(stock=None) | Q(stock__gt=F("reserved"))
        return products.filter(in_stock if wanted else ~in_stock)


class ProductListView(generics.ListAPIView[Any]):
    """The products on sale, in the order in which they were added."""

    permission_classes = [AllowAny]
    queryset = Product.objects.filter(on_sale=True).order_by("pk")
    serializer_class = ProductSerializer
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = ProductFilter

    def paginate_queryset(self, queryset: QuerySet[Product]) -> list[Tile]:  # type: ignore[override]
        """The ids first, or a late page would read the prices of all that it skips."""
        ids = super().paginate_queryset(queryset.values_list("pk", flat=True))
        return list(load_tiles(Visit.of(self.request), ids or ()).values())


class ProductView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=ProductDetailSerializer)
    def get(self, request: Request, sku: str) -> Response:
        """One product that is on sale."""
        product = get_object_or_404(Product.objects.for_pricing(), sku=sku, on_sale=True)
        return Response(ProductDetailSerializer(Tile(product, Visit.of(request))).data)


class CategorySerializer(serializers.ModelSerializer[Category]):
    path = serializers.SerializerMethodField(help_text="Names, from the department down to it.")
    emoji = serializers.SerializerMethodField()

    class Meta:
        model = Category
        fields = ["id", "name", "parent", "path", "emoji"]

    def get_path(self, category: Category) -> list[str]:
        return list(current_catalogue().shelf(category.pk).names)

    def get_emoji(self, category: Category) -> str:
        return current_catalogue().shelf(category.pk).emoji


class CategoryFilter(filters.FilterSet):
    parent = filters.NumberFilter("parent_id", help_text="Its id.")
    top = filters.BooleanFilter("parent", "isnull", help_text="Only the departments.")


class CategoryListView(generics.ListAPIView[Category]):
    """The shop's categories, by name."""

    permission_classes = [AllowAny]
    queryset = Category.objects.order_by("name", "pk")
    serializer_class = CategorySerializer
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = CategoryFilter

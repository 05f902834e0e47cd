from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from shop.cart import services
from shop.cart.codes import count_guesses, enter_code
from shop.cart.contents import Contents
from shop.cart.visit import Visit
from shop.catalogue.models import MAX_GRAMS, Product, SoldBy
from shop.catalogue.screen import Concern
from shop.core.api import Money, Plain, or_refused, validated
from shop.promotions.models import normal_code
from shop.promotions.till import MAX_CODES


class ShareSerializer(Plain):
    promotion = serializers.IntegerField(source="offer.id")
    name = serializers.CharField(source="offer.name")
    amount = Money()


class WarningSerializer(Plain):
    """For the household's allergens and diets. Having none does not say that a product suits."""

    code = serializers.ChoiceField([concern.value for concern in Concern])
    text = serializers.CharField()


class ItemSerializer(Plain):
    sku = serializers.CharField(source="product.sku")
    name = serializers.CharField(source="product.title")
    sold_by = serializers.ChoiceField(SoldBy.choices, source="product.sold_by")
    step = serializers.IntegerField(source="product.step", help_text="What one tap adds.")
    thumbnail = serializers.ImageField(source="product.thumbnail", allow_null=True)
    quantity = serializers.IntegerField(source="priced.line.quantity")
    price = Money(source="product.price")
    unit_price = serializers.CharField(source="unit_price_label")
    subtotal = Money(source="priced.subtotal")
    discount = Money(source="priced.discount")
    tax = Money(source="priced.tax")
    total = Money(source="priced.total")
    discounts = ShareSerializer(source="priced.shares", many=True)
    problem = serializers.CharField(help_text="Why it cannot be ordered like this; else empty.")
    warnings = WarningSerializer(source="warning", many=True)


class CodeSerializer(Plain):
    code = serializers.CharField()
    problem = serializers.CharField(help_text="Why it takes nothing off; else empty.")


class TotalsSerializer(Plain):
    subtotal = Money(source="quote.subtotal")
    discount = Money(source="quote.discount")
    saving = Money(source="quote.saving", help_text="The part of it that may be advertised.")
    tax = Money(source="quote.tax")
    tax_included = serializers.BooleanField(source="quote.tax_included")
    total = Money(source="quote.total")


class QuoteSerializer(TotalsSerializer):
    currency = serializers.CharField(source="till.shop.currency")
    lines = ItemSerializer(source="items", many=True)
    codes = CodeSerializer(source="code_notes", many=True)
    below_minimum = Money(help_text="What is missing to the minimum order.")
    min_age = serializers.IntegerField()


class QuantitySerializer(Plain):
    quantity = serializers.IntegerField(min_value=0, max_value=MAX_GRAMS)


class WantedSerializer(QuantitySerializer):
    sku = serializers.CharField(max_length=64)


def by_product(lines: Iterable[dict[str, Any]], *, on_sale: bool = True) -> dict[Product, int]:
    """Lines of `WantedSerializer`, with those of one SKU added up."""
    quantities: Counter[str] = Counter()
    for line in lines:
        quantities[line["sku"]] += line["quantity"]
    found = Product.objects.for_pricing().in_bulk(quantities, field_name="sku")
    if unknown := [s for s in quantities if s not in found or (on_sale and not found[s].on_sale)]:
        raise serializers.ValidationError(_("Not on sale: %s.") % ", ".join(unknown))
    return {found[sku]: quantity for sku, quantity in quantities.items()}


def products_by_sku(skus: Iterable[str]) -> dict[str, Product]:
    """On sale or not. An unknown SKU is an error in the input."""
    found = by_product(({"sku": sku, "quantity": 0} for sku in set(skus)), on_sale=False)
    return {product.sku: product for product in found}


class FilledCartSerializer(Plain):
    cart = QuoteSerializer()
    problems = serializers.ListField(child=serializers.CharField(), help_text="What fell short.")


class CartLinesSerializer(Plain):
    lines = serializers.ListField(child=WantedSerializer(), max_length=services.MAX_LINES)

    def validate_lines(self, lines: list[dict[str, Any]]) -> dict[Product, int]:
        return by_product(lines, on_sale=False)


class QuoteInputSerializer(Plain):
    lines = serializers.ListField(child=WantedSerializer(), max_length=services.MAX_LINES)
    codes = serializers.ListField(
        child=serializers.CharField(max_length=40), max_length=MAX_CODES, default=list
    )

    def validate_lines(self, lines: list[dict[str, Any]]) -> dict[Product, int]:
        wanted = by_product(lines)
        for product, quantity in wanted.items():
            if quantity > product.max_quantity:
                words = {"sku": product.sku, "most": product.max_quantity}
                raise serializers.ValidationError(_("%(sku)s: %(most)d at most.") % words)
        return {product: quantity for product, quantity in wanted.items() if quantity}


class QuoteView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=QuoteInputSerializer, responses=QuoteSerializer)
    def post(self, request: Request) -> Response:
        """Price these lines, before delivery. Nothing is stored."""
        data = validated(QuoteInputSerializer, request.data)
        codes = list(dict.fromkeys(map(normal_code, data["codes"])))
        count_guesses(request, codes)
        visit = Visit.of(request)
        contents = Contents(visit.till, data["lines"], codes, visit.screen)
        return Response(QuoteSerializer(contents).data)


class CartBaseView(views.APIView):
    """A guest's cart follows the session cookie, or the header `Guest-Key`."""

    permission_classes = [AllowAny]

    @property
    def visit(self) -> Visit:
        return Visit.of(self.request)

    def cart_response(self) -> Response:
        return Response(QuoteSerializer(self.visit.contents).data)


class CartView(CartBaseView):
    @extend_schema(responses=QuoteSerializer)
    def get(self, request: Request) -> Response:
        """The cart, priced before delivery."""
        return self.cart_response()

    @extend_schema(responses={200: QuoteSerializer})
    def delete(self, request: Request) -> Response:
        """Empty it."""
        services.empty_cart(self.visit.open_cart())
        return self.cart_response()


class CartLinesView(CartBaseView):
    @extend_schema(request=CartLinesSerializer, responses=QuoteSerializer)
    def post(self, request: Request) -> Response:
        """Set several quantities, all or none. 0 removes; products left out stay as they are."""
        wanted = validated(CartLinesSerializer, request.data)["lines"]
        services.set_quantities(self.visit.open_cart(), wanted)
        return self.cart_response()


class CartFillView(CartBaseView):
    @extend_schema(request=CartLinesSerializer, responses=FilledCartSerializer)
    def post(self, request: Request) -> Response:
        """Have at least these quantities in the cart, as far as they can be had."""
        wanted = validated(CartLinesSerializer, request.data)["lines"]
        problems = services.top_up(self.visit.open_cart(), wanted)
        filled = {"cart": self.visit.contents, "problems": problems}
        return Response(FilledCartSerializer(filled).data)


class CartLineView(CartBaseView):
    @extend_schema(request=QuantitySerializer, responses=or_refused(QuoteSerializer))
    def put(self, request: Request, sku: str) -> Response:
        """Set a product's quantity; 0 removes it."""
        return self._set(sku, validated(QuantitySerializer, request.data)["quantity"])

    @extend_schema(responses={200: QuoteSerializer})
    def delete(self, request: Request, sku: str) -> Response:
        """Remove a product."""
        return self._set(sku, 0)

    def _set(self, sku: str, quantity: int) -> Response:
        product = get_object_or_404(Product, sku=sku)
        services.set_quantity(self.visit.open_cart(), product, quantity)
        return self.cart_response()


class CartCodeView(CartBaseView):
    @extend_schema(request=None, responses=or_refused(QuoteSerializer))
    def put(self, request: Request, code: str) -> Response:
        """Add a promotion's code."""
        enter_code(request, code)
        return self.cart_response()

    @extend_schema(responses={200: QuoteSerializer})
    def delete(self, request: Request, code: str) -> Response:
        """Remove a code."""
        services.remove_code(self.visit.open_cart(), code)
        return self.cart_response()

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
from shop.cart.contents import Contents
from shop.cart.visit import Visit
from shop.catalogue.models import MAX_GRAMS, Product
from shop.core.api import ErrorSerializer, Money, Plain, or_refused, validated
from shop.promotions.models import normal_code
from shop.promotions.till import MAX_CODES


class ShareSerializer(Plain):
    promotion = serializers.IntegerField(source="offer.id")
    name = serializers.CharField(source="offer.name")
    amount = Money()


class ItemSerializer(Plain):
    sku = serializers.CharField(source="product.sku")
    name = serializers.CharField(source="product.title")
    quantity = serializers.IntegerField(source="priced.line.quantity")
    price = Money(source="product.price")
    unit_price = serializers.CharField(source="unit_price_label")
    subtotal = Money(source="priced.subtotal")
    discount = Money(source="priced.discount")
    tax = Money(source="priced.tax")
    total = Money(source="priced.total")
    discounts = ShareSerializer(source="priced.shares", many=True)
    problem = serializers.CharField(help_text="Why it cannot be ordered like this; else empty.")
    warning = serializers.CharField(help_text="For the household's allergens; else empty.")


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

    @extend_schema(
        request=QuoteInputSerializer, responses={200: QuoteSerializer, 400: ErrorSerializer}
    )
    def post(self, request: Request) -> Response:
        """Price these lines, before delivery. Nothing is stored."""
        data = validated(QuoteInputSerializer, request.data)
        codes = list(dict.fromkeys(map(normal_code, data["codes"])))
        return Response(
            QuoteSerializer(Contents(Visit.of(request).till, data["lines"], codes)).data
        )


class CartBaseView(views.APIView):
    """A guest's cart follows the session cookie."""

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
        services.add_code(self.visit.open_cart(), code, self.visit.till)
        return self.cart_response()

    @extend_schema(responses={200: QuoteSerializer})
    def delete(self, request: Request, code: str) -> Response:
        """Remove a code."""
        services.remove_code(self.visit.open_cart(), code)
        return self.cart_response()

from typing import Any

from django.db.models import Prefetch
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from shop.cart.api import (
    ShareSerializer,
    TotalsSerializer,
    WantedSerializer,
    by_product,
    products_by_sku,
)
from shop.cart.services import MAX_LINES
from shop.catalogue.models import Product
from shop.core.api import Money, Plain
from shop.core.representation import Quick
from shop.delivery.api import OwnAddress, WindowSerializer
from shop.orders.amending import Draft
from shop.orders.models import Discount, Order, OrderLine, Supply

# All that `OrderSerializer` reads.
ORDER_PARTS = (
    Prefetch("lines", OrderLine.objects.select_related("product")),
    "lines__discounts",
    Prefetch("supplies", Supply.objects.select_related("product", "line__product")),
)


class DiscountSerializer(Quick[Discount], serializers.ModelSerializer[Discount]):
    amount = Money()

    class Meta:
        model = Discount
        fields = ["promotion", "name", "amount"]


class OrderLineSerializer(Quick[OrderLine], serializers.ModelSerializer[OrderLine]):
    sku = serializers.CharField(source="product.sku")
    price = Money(allow_null=True)
    unit_price = serializers.CharField(source="unit_price_label")
    subtotal = Money()
    discount = Money()
    tax = Money()
    total = Money()
    discounts = DiscountSerializer(many=True)
    allow_substitute = serializers.SerializerMethodField()

    class Meta:
        model = OrderLine
        fields = [
            *("sku", "name", "sold_by", "quantity", "price", "unit_price", "tax_rate"),
            *("subtotal", "discount", "tax", "total", "discounts", "allow_substitute"),
        ]

    def get_allow_substitute(self, line: OrderLine) -> bool:
        return line.order.allows_substitute(line.product_id)


class SuppliedSerializer(Quick[Supply], serializers.ModelSerializer[Supply]):
    sku = serializers.CharField(source="product.sku")
    ordered_sku = serializers.CharField(source="line.product.sku")
    price = Money()
    subtotal = Money()
    discount = Money()
    tax = Money()
    total = Money()

    class Meta:
        model = Supply
        fields = [
            *("id", "sku", "ordered_sku", "is_substitute", "name", "sold_by", "quantity", "short"),
            *("price", "tax_rate", "subtotal", "discount", "tax", "total"),
        ]


class OrderSummarySerializer(Quick[Order], serializers.ModelSerializer[Order]):
    slot = WindowSerializer(allow_null=True)
    can_change = serializers.SerializerMethodField()
    total = Money(help_text="As ordered.")
    charged = Money(allow_null=True, help_text="As supplied, from the first pick on.")

    class Meta:
        model = Order
        fields = [
            "id",
            "number",
            "status",
            "day",
            "slot",
            "cutoff_at",
            "can_change",
            "left_out",
            "currency",
            "total",
            "charged",
        ]

    def get_can_change(self, order: Order) -> bool:
        return order.can_change(timezone.now())


class OrderSerializer(OrderSummarySerializer):
    lines = OrderLineSerializer(many=True)
    supplies = SuppliedSerializer(many=True)
    subtotal = Money()
    discount = Money()
    saving = Money()
    delivery_fee = Money()
    tax = Money()

    class Meta:
        model = Order
        fields = [
            *OrderSummarySerializer.Meta.fields,
            *("version", "placed_at", "address", "note", "min_age", "codes", "lines"),
            *("subtotal", "discount", "saving", "delivery_fee", "tax", "tax_included"),
            *("allow_substitutes", "supplies", "closed_at", "failure"),
        ]


class PayableSerializer(TotalsSerializer):
    delivery_fee = Money(source="quote.delivery_fee")
    free_delivery = ShareSerializer(source="quote.waiver", allow_null=True)
    min_age = serializers.IntegerField()


class DraftLineSerializer(Plain):
    sku = serializers.CharField()
    name = serializers.CharField()
    quantity = serializers.IntegerField()
    total = Money()


class DraftSerializer(PayableSerializer):
    address = serializers.CharField()
    lines = serializers.SerializerMethodField()

    @extend_schema_field(DraftLineSerializer(many=True))
    def get_lines(self, draft: Draft) -> Any:
        ids = [priced.line.product_id for priced in draft.quote.lines]
        skus = dict(Product.objects.filter(pk__in=ids).values_list("pk", "sku"))
        lines = [
            {
                "sku": skus[priced.line.product_id],
                "name": wording.name,
                "quantity": priced.line.quantity,
                "total": priced.total,
            }
            for wording, priced in draft.lines
        ]
        return DraftLineSerializer(lines, many=True).data


class CheckoutPreviewSerializer(PayableSerializer):
    cart_token = serializers.CharField()


class SlotChoiceSerializer(Plain):
    slot = serializers.CharField(max_length=60, help_text="A key from /slots/.")


class CheckoutSerializer(SlotChoiceSerializer):
    cart_token = serializers.CharField(max_length=10_000, help_text="From /checkout/.")
    total = Money(help_text="The total that the shopper saw.")
    address = OwnAddress()
    note = serializers.CharField(max_length=500, default="", allow_blank=True)
    age_confirmed = serializers.BooleanField(default=False)
    allow_substitutes = serializers.BooleanField(
        default=None, allow_null=True, help_text="Left out, it is the household's last choice."
    )


class AmendmentSerializer(Plain):
    lines = serializers.ListField(
        child=WantedSerializer(),
        source="quantities",
        max_length=MAX_LINES,
        required=False,
        help_text="New quantities. 0 removes; products left out stay as they are.",
    )
    with_cart = serializers.BooleanField(default=False, help_text="Move the cart into it too.")
    slot = serializers.CharField(max_length=60, default="", allow_blank=True)
    address = OwnAddress()
    age_confirmed = serializers.BooleanField(default=False)

    def validate_lines(self, lines: list[dict[str, Any]]) -> dict[int, int]:
        return {product.pk: each for product, each in by_product(lines, on_sale=False).items()}


class ConfirmedAmendmentSerializer(AmendmentSerializer):
    version = serializers.IntegerField(help_text="The order's, when the shopper saw it.")
    total = Money(help_text="The new total that the shopper saw.")


class LineChoiceSerializer(Plain):
    sku = serializers.CharField(max_length=64)
    allow_substitute = serializers.BooleanField()


class SubstituteChoicesSerializer(Plain):
    allow_substitutes = serializers.BooleanField(source="allow", default=None, allow_null=True)
    lines = serializers.ListField(
        child=LineChoiceSerializer(), source="products", max_length=MAX_LINES, default=list
    )

    def validate_lines(self, lines: list[dict[str, Any]]) -> dict[int, bool]:
        products = products_by_sku(line["sku"] for line in lines)
        return {products[line["sku"]].pk: line["allow_substitute"] for line in lines}


class ChangeSerializer(Plain):
    sku = serializers.CharField(source="product.sku")
    message = serializers.CharField()
    replacement = serializers.CharField(source="replacement.sku", allow_null=True)

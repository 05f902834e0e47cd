"""These check only the shape of a request. What its values may be is for the importers to say."""

from typing import Any

from django.db.models import OuterRef, Prefetch, Subquery
from django.utils.translation import gettext as _
from rest_framework import serializers

from shop.catalogue.models import Product, SoldBy
from shop.core.api import Plain
from shop.fulfilment.forms import PLAUSIBLE_DAY
from shop.orders.api.serializers import (
    DiscountSerializer,
    OrderLineSerializer,
    OrderSerializer,
    SuppliedSerializer,
)
from shop.orders.models import Order, OrderLine, Status, Supply

MAX_PRODUCTS = 5000
MAX_ATTRIBUTES = 100
MAX_ATTRIBUTE_NAME = 100
MAX_LEVELS = 50_000
MAX_ORDERS = 5000
MAX_LINES = 50_000
# A field that is missing, null or empty erases nothing.
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


def _text(help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, help_text=help_text, **OPTIONAL)


def _decimal() -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=14, decimal_places=None, **OPTIONAL)


def _some(child: type[Plain], most: int) -> Any:
    return child.many_init(allow_empty=False, max_length=most)


class SyncedProductSerializer(Plain):
    """The columns of a products file."""

    sku = serializers.CharField()
    name = _text()
    price = _decimal()
    category = _text("A path: Dairy > Milk.")
    emoji = _text()
    brand = _text()
    size = _text()
    sold_by = serializers.ChoiceField(SoldBy.choices, required=False)
    portion = serializers.IntegerField(**OPTIONAL)
    stock = serializers.IntegerField(help_text="On hand, with what is reserved.", **OPTIONAL)
    tax_rate = _decimal()
    on_sale = serializers.BooleanField(required=False)
    barcode = _text()
    min_age = serializers.IntegerField(**OPTIONAL)
    labels = serializers.ListField(child=serializers.CharField(), required=False)
    allergens = _text("As in a file: milk, soy; may contain sesame.")
    ingredients = _text()
    holds = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="For diets: meat, dairy; or none."
    )
    sensitive = _text("Its kind, such as alcohol; or none.")
    description = _text()
    type = _text()
    category_holds = _text("As `holds`, for the last levels of the path: dairy > none.")
    category_sensitive = _text("As `sensitive`, for the last levels of the path.")
    attributes = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False
    )

    reserved = serializers.IntegerField(read_only=True, help_text="What open orders hold.")
    recalled = serializers.BooleanField(read_only=True)
    changed_at = serializers.DateTimeField(read_only=True)


class Batch(Plain):
    dry_run = serializers.BooleanField(
        default=False, help_text="Check and count, but save nothing."
    )


class ProductBatchSerializer(Batch):
    products = _some(SyncedProductSerializer, MAX_PRODUCTS)

    def validate_products(self, products: list[dict[str, Any]]) -> list[dict[str, Any]]:
        names = {name for product in products for name in product.get("attributes", ())}
        if len(names) > MAX_ATTRIBUTES or any(len(name) > MAX_ATTRIBUTE_NAME for name in names):
            message = _("A request can name %(count)d attributes, in %(length)d characters each.")
            raise serializers.ValidationError(
                message % {"count": MAX_ATTRIBUTES, "length": MAX_ATTRIBUTE_NAME}
            )
        return products


class StockLevelSerializer(Plain):
    sku = serializers.CharField()
    stock = serializers.IntegerField(help_text="Pieces or grams on hand, with what is reserved.")


class StockBatchSerializer(Batch):
    levels = _some(StockLevelSerializer, MAX_LEVELS)


class PastLineSerializer(Plain):
    sku = _text()
    product = _text("Its name, if it has no SKU or the shop no longer has it.")
    quantity = serializers.IntegerField()
    price = _decimal()


class PastOrderSerializer(Plain):
    household = _text("Its reference. Give this or `email`.")
    email = _text()
    number = serializers.CharField()
    day = serializers.DateField()
    lines = _some(PastLineSerializer, MAX_LINES)


class OrderBatchSerializer(Batch):
    orders = _some(PastOrderSerializer, MAX_ORDERS)

    def validate_orders(self, orders: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if sum(len(order["lines"]) for order in orders) > MAX_LINES:
            raise serializers.ValidationError(_("A request can have %d lines.") % MAX_LINES)
        first: dict[tuple[str, str], int] = {}
        for index, order in enumerate(orders):
            whose = order.get("household") or (order.get("email") or "").lower()
            if (earlier := first.setdefault((whose, order["number"]), index)) != index:
                message = _("Order %d has the same household and number.") % earlier
                raise serializers.ValidationError({index: {"number": [message]}})
        return orders


def _sku_of(product: str) -> Subquery:
    return Subquery(Product.objects.filter(pk=OuterRef(product)).values("sku"))


# A page has thousands of lines, so none is given a whole product, or a queryset of its discounts.
SYNCED_PARTS = (
    Prefetch("lines", OrderLine.objects.defer("offers").annotate(sku=_sku_of("product"))),
    Prefetch("lines__discounts", to_attr="shares"),
    Prefetch(
        "supplies",
        Supply.objects.annotate(sku=_sku_of("product"), ordered_sku=_sku_of("line__product")),
    ),
)


class SyncedLineSerializer(OrderLineSerializer):
    sku = serializers.CharField()
    discounts = DiscountSerializer(source="shares", many=True)


class SyncedSupplySerializer(SuppliedSerializer):
    sku = serializers.CharField()
    ordered_sku = serializers.CharField()


class SyncedOrderSerializer(OrderSerializer):
    household = serializers.CharField(source="household.reference")
    lines = SyncedLineSerializer(many=True)
    supplies = SyncedSupplySerializer(many=True)

    class Meta:
        model = Order
        fields = [*OrderSerializer.Meta.fields, "household", "changed_at"]


class Changes(Plain):
    changed_since = serializers.DateTimeField(
        source="changed_at__gte", required=False, help_text="The `as_of` of an earlier answer."
    )


class ProductFilterSerializer(Changes):
    sku = serializers.CharField(required=False)
    on_sale = serializers.BooleanField(required=False)


class OrderFilterSerializer(Changes):
    status = serializers.ChoiceField(Status.choices, required=False)
    household = serializers.CharField(source="household__reference", required=False)
    first_day = serializers.DateField(
        source="day__gte", required=False, validators=[*PLAUSIBLE_DAY]
    )
    last_day = serializers.DateField(source="day__lte", required=False, validators=[*PLAUSIBLE_DAY])

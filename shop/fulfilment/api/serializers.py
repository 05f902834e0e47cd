from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from shop.cart.api import products_by_sku
from shop.cart.services import MAX_LINES
from shop.catalogue.models import MAX_GRAMS
from shop.core.api import Money, Plain
from shop.delivery.api import WindowSerializer
from shop.fulfilment.forms import PLAUSIBLE_DAY
from shop.fulfilment.picking import Pick
from shop.fulfilment.rounds import Entry
from shop.fulfilment.substitutes import find_product
from shop.orders.api.serializers import OrderSerializer
from shop.orders.models import Order
from shop.payments.api import TaxSerializer
from shop.payments.models import PaymentMethod
from shop.payments.settling import Tender


class DaySerializer(Plain):
    day = serializers.DateField(validators=[*PLAUSIBLE_DAY])


class PeriodSerializer(Plain):
    first_day = serializers.DateField(validators=[*PLAUSIBLE_DAY])
    last_day = serializers.DateField(validators=[*PLAUSIBLE_DAY])


class DueOrderSerializer(serializers.ModelSerializer[Order]):
    slot = WindowSerializer()
    due = Money()

    class Meta:
        model = Order
        fields = ["id", "number", "status", "slot", "address", "note", "min_age", "due"]


class StaffOrderSerializer(OrderSerializer):
    household = serializers.CharField()
    allergens = serializers.ListField(source="household.allergens", child=serializers.CharField())
    diets = serializers.ListField(source="household.diets", child=serializers.CharField())

    class Meta:
        model = Order
        fields = [*OrderSerializer.Meta.fields, "household", "allergens", "diets"]


class PickListEntrySerializer(Plain):
    aisle = serializers.CharField()
    sku = serializers.CharField(source="product.sku")
    barcode = serializers.CharField(source="product.barcode")
    name = serializers.CharField(source="product.title")
    sold_by = serializers.CharField(source="product.sold_by")
    quantity = serializers.IntegerField()
    orders = serializers.SerializerMethodField(help_text="The quantity by order number.")

    def get_orders(self, entry: Entry[Any]) -> dict[str, int]:
        return {order.number: item.ordered for order, item in entry.wanted}


class OrderedSerializer(Plain):
    sku = serializers.CharField(max_length=64, help_text="Of the product that was ordered.")


class SuggestionSerializer(Plain):
    sku = serializers.CharField()
    name = serializers.CharField(source="title")
    price = Money()
    available = serializers.IntegerField()


class PickSerializer(OrderedSerializer):
    quantity = serializers.IntegerField(min_value=0, max_value=MAX_GRAMS)
    short = serializers.BooleanField(default=False, help_text="A low weight is all there was.")
    substitute = serializers.CharField(max_length=64, default="", help_text="A SKU or barcode.")
    substitute_quantity = serializers.IntegerField(min_value=0, max_value=MAX_GRAMS, default=0)


class PicksSerializer(Plain):
    lines = serializers.ListField(child=PickSerializer(), min_length=1, max_length=MAX_LINES)

    def validate_lines(self, lines: list[dict[str, Any]]) -> dict[int, Pick]:
        products = products_by_sku(line["sku"] for line in lines)
        if len(products) < len(lines):
            raise serializers.ValidationError(_("Give each SKU once."))
        return {
            products[line["sku"]].pk: Pick(
                line["quantity"],
                line["short"],
                find_product(line["substitute"]).pk if line["substitute"] else None,
                line["substitute_quantity"],
            )
            for line in lines
        }


class TenderSerializer(Plain):
    method = serializers.ChoiceField(PaymentMethod.choices)
    reference = serializers.CharField(max_length=100, default="", allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> Tender:
        return Tender(**attrs)


class HandOverSerializer(Plain):
    total = Money(help_text="The amount due, as staff saw it.")
    tender = TenderSerializer(allow_null=True, help_text="Null leaves it unpaid.")
    age_checked = serializers.BooleanField(default=False)


class FailureSerializer(Plain):
    reason = serializers.CharField(max_length=200)


class LatePaymentSerializer(Plain):
    amount = Money(help_text="All that is due.")
    tender = TenderSerializer()


class ClaimedSerializer(Plain):
    supply = serializers.IntegerField(help_text="An `id` from the receipt's `supplies`.")
    quantity = serializers.IntegerField(min_value=1, max_value=MAX_GRAMS)


class ClaimSerializer(Plain):
    lines = serializers.ListField(
        child=ClaimedSerializer(), source="quantities", max_length=2 * MAX_LINES, default=list
    )
    fee = serializers.BooleanField(default=False)
    reason = serializers.CharField(max_length=200, default="", allow_blank=True)

    def validate_lines(self, lines: list[dict[str, int]]) -> dict[int, int]:
        quantities = {line["supply"]: line["quantity"] for line in lines}
        if len(quantities) < len(lines):
            raise serializers.ValidationError(_("Give each supply once."))
        return quantities


class ConfirmedClaimSerializer(ClaimSerializer):
    version = serializers.IntegerField(help_text="The receipt's, as staff saw it.")
    tender = TenderSerializer(default=None, allow_null=True, help_text="If money is paid back.")


class RefundPreviewSerializer(Plain):
    total = Money()
    paid_back = Money(help_text="The rest comes off what is still due.")


class MethodRowSerializer(Plain):
    day = serializers.DateField()
    method = serializers.CharField()
    taken = Money()
    paid_back = Money()
    net = Money()


class TaxDaySerializer(Plain):
    day = serializers.DateField()
    rates = TaxSerializer(many=True)


class TakingsSerializer(Plain):
    methods = MethodRowSerializer(many=True)
    tax = TaxDaySerializer(many=True)

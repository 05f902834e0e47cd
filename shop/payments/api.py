from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import household_of
from shop.core.api import Money, Plain, or_refused
from shop.orders.api.serializers import ORDER_PARTS, SuppliedSerializer
from shop.payments.bills import Bill
from shop.payments.models import Payment, Refund


class PaymentSerializer(serializers.ModelSerializer[Payment]):
    amount = Money(help_text="Negative if it was paid back.")

    class Meta:
        model = Payment
        fields = ["method", "amount", "made_at", "reference"]


class RefundSerializer(serializers.ModelSerializer[Refund]):
    tax = Money()
    total = Money()

    class Meta:
        model = Refund
        fields = ["supply", "quantity", "tax_rate", "tax", "total", "reason", "made_at"]


class TaxSerializer(Plain):
    rate = serializers.DecimalField(max_digits=6, decimal_places=3)
    net = Money()
    tax = Money()
    gross = Money()


class ReceiptSerializer(Plain):
    number = serializers.CharField(source="order.number")
    version = serializers.IntegerField(source="order.version")
    handed_over_at = serializers.DateTimeField(source="order.closed_at")
    tax_included = serializers.BooleanField(source="order.tax_included")
    supplies = SuppliedSerializer(many=True)
    discount = Money()
    delivery_fee = Money(source="order.delivery_fee")
    tax = Money()
    total = Money()
    refunds = RefundSerializer(many=True)
    payments = PaymentSerializer(many=True)
    due = Money()
    taxes = TaxSerializer(many=True, help_text="After refunds.")


class ReceiptView(views.APIView):
    @extend_schema(responses=or_refused(ReceiptSerializer))
    def get(self, request: Request, pk: int) -> Response:
        """What was supplied, refunded and paid, once the order has been handed over."""
        orders = household_of(request).orders.prefetch_related(*ORDER_PARTS)
        return Response(ReceiptSerializer(Bill(get_object_or_404(orders, pk=pk))).data)

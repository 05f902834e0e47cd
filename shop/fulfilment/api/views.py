"""The staff's endpoints. Each takes the permission of its page."""

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, views, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from shop.clients.idempotency import idempotent
from shop.core.api import or_refused, validated
from shop.fulfilment import door
from shop.fulfilment.access import (
    HAND_OVER,
    ORDER_JOBS,
    REFUND,
    TAKINGS,
    staff_endpoint,
    staff_of,
)
from shop.fulfilment.api import serializers
from shop.fulfilment.picking import record_pick
from shop.fulfilment.rounds import combined_list, orders_on, pick_list
from shop.fulfilment.substitutes import Substitutes, find_product
from shop.orders.api.serializers import ORDER_PARTS
from shop.orders.models import Order
from shop.payments.api import ReceiptSerializer
from shop.payments.bills import Bill, unpaid_orders
from shop.payments.settling import Claim, preview_refund, record_payment, refund_order
from shop.payments.takings import Takings

PICKERS, DRIVERS, REFUNDERS = map(staff_endpoint, ORDER_JOBS)
CASHIERS = staff_endpoint(HAND_OVER, REFUND)
AS_ORDER = or_refused(serializers.StaffOrderSerializer)
AS_RECEIPT = or_refused(ReceiptSerializer)
STOPS = serializers.DueOrderSerializer(many=True)
ENTRIES = serializers.PickListEntrySerializer(many=True)


class StaffOrderViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Order]):
    """Any household's order."""

    queryset = (
        Order.objects.exclude(slot=None)
        .select_related("slot", "household")
        .prefetch_related(*ORDER_PARTS)
    )
    serializer_class = serializers.StaffOrderSerializer
    permission_classes = staff_endpoint(*ORDER_JOBS)

    @extend_schema(parameters=[serializers.DaySerializer], responses=STOPS)
    def list(self, request: Request) -> Response:
        """A day's orders by slot, with all that is on the driver's sheet."""
        return self._stops(orders_on(**validated(serializers.DaySerializer, request.query_params)))

    @extend_schema(responses=STOPS)
    @action(["GET"], detail=False, permission_classes=CASHIERS)
    def unpaid(self, request: Request) -> Response:
        """Those that were handed over and are still to be paid, oldest first."""
        return self._stops(unpaid_orders().select_related("slot"))

    @extend_schema(responses=ENTRIES)
    @action(["GET"], detail=True, permission_classes=PICKERS, pagination_class=None)
    def goods(self, request: Request, pk: str) -> Response:
        """Its pick list, by aisle."""
        return Response(
            serializers.PickListEntrySerializer(pick_list(self.get_object()), many=True).data
        )

    @extend_schema(
        parameters=[serializers.OrderedSerializer],
        responses=or_refused(serializers.SuggestionSerializer(many=True)),
    )
    @action(["GET"], detail=True, permission_classes=PICKERS, pagination_class=None)
    def substitutes(self, request: Request, pk: str) -> Response:
        """What may stand in for a product, best first."""
        sku = validated(serializers.OrderedSerializer, request.query_params)["sku"]
        suggestions = Substitutes(self.get_object()).suggest(find_product(sku))
        return Response(serializers.SuggestionSerializer(suggestions, many=True).data)

    @extend_schema(request=serializers.PicksSerializer, responses=AS_ORDER)
    @action(["POST"], detail=True, permission_classes=PICKERS)
    def pick(self, request: Request, pk: str) -> Response:
        """Record or correct what is in the box of these products."""
        picks = validated(serializers.PicksSerializer, request.data)["lines"]
        record_pick(self.get_object(), picks, timezone.now())
        return self.retrieve(request)

    @extend_schema(request=serializers.HandOverSerializer, responses=AS_RECEIPT)
    @idempotent
    @action(["POST"], detail=True, permission_classes=DRIVERS, url_path="hand-over")
    def hand_over(self, request: Request, pk: str) -> Response:
        """It was delivered or collected."""
        data = validated(serializers.HandOverSerializer, request.data)
        door.hand_over(self.get_object(), by=staff_of(request), now=timezone.now(), **data)
        return self.receipt(request, pk)

    @extend_schema(request=serializers.FailureSerializer, responses=AS_ORDER)
    @action(["POST"], detail=True, permission_classes=DRIVERS)
    def fail(self, request: Request, pk: str) -> Response:
        """Nobody took it."""
        reason = validated(serializers.FailureSerializer, request.data)["reason"]
        door.fail_order(self.get_object(), reason, timezone.now())
        return self.retrieve(request)

    @extend_schema(request=serializers.LatePaymentSerializer, responses=AS_RECEIPT)
    @idempotent
    @action(["POST"], detail=True, permission_classes=DRIVERS)
    def pay(self, request: Request, pk: str) -> Response:
        """Payment of an order that was handed over unpaid."""
        data = validated(serializers.LatePaymentSerializer, request.data)
        record_payment(self.get_object(), by=staff_of(request), now=timezone.now(), **data)
        return self.receipt(request, pk)

    @extend_schema(responses=AS_RECEIPT)
    @action(["GET"], detail=True, permission_classes=CASHIERS)
    def receipt(self, request: Request, pk: str) -> Response:
        """What was supplied, refunded and paid."""
        return Response(ReceiptSerializer(Bill(self.get_object())).data)

    @extend_schema(
        request=serializers.ClaimSerializer,
        responses=or_refused(serializers.RefundPreviewSerializer),
    )
    @action(["POST"], detail=True, permission_classes=REFUNDERS, url_path="preview-refund")
    def preview_refund(self, request: Request, pk: str) -> Response:
        """What a refund would come to."""
        claim = Claim(**validated(serializers.ClaimSerializer, request.data))
        preview = preview_refund(Bill(self.get_object()), claim)
        return Response(serializers.RefundPreviewSerializer(preview).data)

    @extend_schema(request=serializers.ConfirmedClaimSerializer, responses=AS_RECEIPT)
    @idempotent
    @action(["POST"], detail=True, permission_classes=REFUNDERS)
    def refund(self, request: Request, pk: str) -> Response:
        """Refund goods by quantity, or the fee."""
        data = validated(serializers.ConfirmedClaimSerializer, request.data)
        tender, version = data.pop("tender"), data.pop("version")
        by, now = staff_of(request), timezone.now()
        refund_order(self.get_object(), Claim(**data), tender, by, now, version=version)
        return self.receipt(request, pk)

    def _stops(self, orders: QuerySet[Order]) -> Response:
        page = self.paginate_queryset(orders)
        return self.get_paginated_response(serializers.DueOrderSerializer(page, many=True).data)


class GoodsView(views.APIView):
    permission_classes = PICKERS

    @extend_schema(parameters=[serializers.DaySerializer], responses=ENTRIES)
    def get(self, request: Request) -> Response:
        """All that is still to be picked for a day, by aisle."""
        entries = combined_list(**validated(serializers.DaySerializer, request.query_params))
        return Response(serializers.PickListEntrySerializer(entries, many=True).data)


class TakingsView(views.APIView):
    permission_classes = staff_endpoint(TAKINGS)

    @extend_schema(
        parameters=[serializers.PeriodSerializer],
        responses=or_refused(serializers.TakingsSerializer),
    )
    def get(self, request: Request) -> Response:
        """Each day's money by method, and its tax by rate."""
        takings = Takings(**validated(serializers.PeriodSerializer, request.query_params))
        tax = [{"day": day, "rates": rates} for day, rates in takings.tax_by_day().items()]
        report = {"methods": takings.by_method(), "tax": tax}
        return Response(serializers.TakingsSerializer(report).data)

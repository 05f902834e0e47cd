from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import status, views, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import household_of
from shop.cart.visit import Visit
from shop.clients.idempotency import idempotent
from shop.core.api import or_refused, validated
from shop.delivery.slots import find_opening
from shop.orders.amending import Amendment, amend_order, preview_amendment
from shop.orders.api import serializers
from shop.orders.checkout import Checkout, place_order, preview_checkout
from shop.orders.lifecycle import cancel_order
from shop.orders.models import Order, Status
from shop.orders.reordering import changes_since, reorder
from shop.orders.substitution import choose_substitutes


class CheckoutView(views.APIView):
    @extend_schema(
        parameters=[serializers.SlotChoiceSerializer],
        responses=or_refused(serializers.CheckoutPreviewSerializer),
    )
    def get(self, request: Request) -> Response:
        """What the cart comes to in a slot, and the token to order it with."""
        visit = Visit.of(request)
        key = validated(serializers.SlotChoiceSerializer, request.query_params)["slot"]
        preview = preview_checkout(visit.open_cart(), visit.contents, find_opening(key, visit.now))
        return Response(serializers.CheckoutPreviewSerializer(preview).data)


class OrderFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Status.choices)
    first_day = filters.DateFilter("day", "gte")
    last_day = filters.DateFilter("day", "lte")
    sku = filters.CharFilter("lines__product__sku", distinct=True, help_text="Those that have it.")


class OrderViewSet(viewsets.ReadOnlyModelViewSet[Order]):
    """The household's orders, newest first."""

    queryset = Order.objects.none()
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = OrderFilter

    def get_queryset(self) -> QuerySet[Order]:
        orders = household_of(self.request).orders.select_related("slot")
        if self.action in ("retrieve", "create", "amend", "cancel", "substitutes"):
            return orders.prefetch_related(*serializers.ORDER_PARTS)
        return orders

    def get_serializer_class(self) -> Any:
        listing = self.action == "list"
        return serializers.OrderSummarySerializer if listing else serializers.OrderSerializer

    @extend_schema(
        request=serializers.CheckoutSerializer,
        responses=or_refused(serializers.OrderSerializer, status.HTTP_201_CREATED),
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """Order the cart. Sending the same token again gives the same order."""
        data = validated(serializers.CheckoutSerializer, request.data, request=request)
        order = place_order(household_of(request), Checkout(**data), timezone.now())
        return self._as_it_is_now(order, status.HTTP_201_CREATED)

    @extend_schema(
        request=serializers.AmendmentSerializer, responses=or_refused(serializers.DraftSerializer)
    )
    @action(["POST"], detail=True)
    def preview(self, request: Request, pk: str) -> Response:
        """What the order would come to with these changes."""
        data = validated(serializers.AmendmentSerializer, request.data, request=request)
        draft = preview_amendment(self.get_object(), Amendment(**data), timezone.now())
        return Response(serializers.DraftSerializer(draft).data)

    @extend_schema(
        request=serializers.ConfirmedAmendmentSerializer,
        responses=or_refused(serializers.OrderSerializer),
    )
    @idempotent
    @action(["POST"], detail=True)
    def amend(self, request: Request, pk: str) -> Response:
        """Change it, until its cut-off."""
        data = validated(serializers.ConfirmedAmendmentSerializer, request.data, request=request)
        seen = {"version": data.pop("version"), "total": data.pop("total")}
        order = amend_order(self.get_object(), Amendment(**data), timezone.now(), **seen)
        return self._as_it_is_now(order)

    @extend_schema(request=None, responses=or_refused(serializers.OrderSerializer))
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel it, until its cut-off."""
        return self._as_it_is_now(cancel_order(self.get_object(), timezone.now()))

    @extend_schema(
        request=serializers.SubstituteChoicesSerializer,
        responses=or_refused(serializers.OrderSerializer),
    )
    @action(["POST"], detail=True)
    def substitutes(self, request: Request, pk: str) -> Response:
        """Allow or forbid substitutes, until its cut-off. The next order starts the same way."""
        data = validated(serializers.SubstituteChoicesSerializer, request.data)
        return self._as_it_is_now(choose_substitutes(self.get_object(), timezone.now(), **data))

    @extend_schema(request=None, responses=or_refused(serializers.ChangeSerializer(many=True)))
    @action(["POST"], detail=True, pagination_class=None, filter_backends=[])
    def reorder(self, request: Request, pk: str) -> Response:
        """Put it in the cart again. Returns what is short or dearer now."""
        visit = Visit.of(request)
        changes = reorder(self.get_object(), visit.open_cart(), visit.till)
        return Response(serializers.ChangeSerializer(changes, many=True).data)

    @extend_schema(responses=serializers.ChangeSerializer(many=True))
    @reorder.mapping.get
    def changes(self, request: Request, pk: str) -> Response:
        """What would be short or dearer if it were ordered again."""
        changes = changes_since(self.get_object(), Visit.of(request).till)
        return Response(serializers.ChangeSerializer(changes, many=True).data)

    def _as_it_is_now(self, order: Order, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=order.pk)).data, code)

"""Each write is all or nothing, and sending it again changes nothing."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, views
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from shop.core.api import Plain, or_refused, validated
from shop.imports.api import ImportOutcomeSerializer
from shop.imports.exports import product_values, stored_products
from shop.imports.report import Report
from shop.orders.models import Order
from shop.sync import serializers, writing
from shop.sync.paging import SyncPagination

MAX_BODY_BYTES = 10 * 2**20
AS_OUTCOME = or_refused(ImportOutcomeSerializer)


def _permitted(app: str, model: str, *to_write: str) -> list[type[BasePermission]]:
    class Permitted(BasePermission):
        def has_permission(self, request: Request, view: object) -> bool:
            actions = ["view"] if request.method in SAFE_METHODS else to_write
            needed = [f"{app}.{action}_{model}" for action in actions]
            return request.user.is_staff and request.user.has_perms(needed)

    return [Permitted]


def _write(request: Request, batch: type[Plain], sync: Callable[..., Report]) -> Response:
    report = sync(now=timezone.now(), **validated(batch, request.data))
    return Response(ImportOutcomeSerializer(report).data)


class ProductsView(generics.GenericAPIView[Any]):
    permission_classes = _permitted("catalogue", "product", "add", "change")
    queryset = stored_products("id", "reserved", "recalled", "changed_at")
    pagination_class = SyncPagination
    max_body_bytes = MAX_BODY_BYTES

    @extend_schema(
        parameters=[serializers.ProductFilterSerializer],
        responses=serializers.SyncedProductSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Every product with its stock, on sale or not, in the shape that a POST takes."""
        wanted = validated(serializers.ProductFilterSerializer, request.query_params.dict())
        page = self.paginate_queryset(self.get_queryset().filter(**wanted)) or []
        values = list(product_values(page))
        return self.get_paginated_response(
            serializers.SyncedProductSerializer(values, many=True).data
        )

    @extend_schema(request=serializers.ProductBatchSerializer, responses=AS_OUTCOME)
    def post(self, request: Request) -> Response:
        """Add and update up to 5,000 products by SKU. What is missing or null stays as it is."""
        return _write(request, serializers.ProductBatchSerializer, writing.sync_products)


class StockView(views.APIView):
    permission_classes = _permitted("catalogue", "product", "change")
    max_body_bytes = MAX_BODY_BYTES

    @extend_schema(request=serializers.StockBatchSerializer, responses=AS_OUTCOME)
    def post(self, request: Request) -> Response:
        """Set what is on hand of up to 50,000 products. Open orders keep their units."""
        return _write(request, serializers.StockBatchSerializer, writing.sync_stock)


class OrdersView(generics.GenericAPIView[Order]):
    permission_classes = _permitted("orders", "order", "add", "change")
    queryset = Order.objects.select_related("slot", "household").prefetch_related(
        *serializers.SYNCED_PARTS
    )
    pagination_class = SyncPagination
    max_body_bytes = MAX_BODY_BYTES

    @extend_schema(
        parameters=[serializers.OrderFilterSerializer],
        responses=serializers.SyncedOrderSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Every household's orders with their lines, whether placed here or imported."""
        wanted = validated(serializers.OrderFilterSerializer, request.query_params.dict())
        page = self.paginate_queryset(self.get_queryset().filter(**wanted))
        return self.get_paginated_response(serializers.SyncedOrderSerializer(page, many=True).data)

    @extend_schema(request=serializers.OrderBatchSerializer, responses=AS_OUTCOME)
    def post(self, request: Request) -> Response:
        """Add or replace up to 5,000 past orders. They touch no stock and send no mail."""
        return _write(request, serializers.OrderBatchSerializer, writing.sync_orders)

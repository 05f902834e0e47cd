from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from shop.core.admin import BaseAdmin, ReadOnlyInline, money_column
from shop.core.views import refusal_as_message
from shop.orders.lifecycle import cancel_order
from shop.orders.models import Order, OrderLine

TOTALS = tuple(map(money_column, ["subtotal", "discount", "delivery_fee", "tax", "total"]))


class Lines(ReadOnlyInline):
    model = OrderLine
    fields = readonly_fields = [
        "name",
        "sku",
        "amount",
        *map(money_column, ["price", "discount", "tax", "total"]),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OrderLine]:
        return OrderLine.objects.select_related("product")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Whoever can see the order."""
        return True

    @admin.display(description=_("SKU"))
    def sku(self, line: OrderLine) -> str:
        return line.product.sku

    @admin.display(description=_("quantity"))
    def amount(self, line: OrderLine) -> str:
        return line.quantity_label


@admin.register(Order)
class OrderAdmin(BaseAdmin):
    """Orders change only through the business actions, never field by field."""

    inlines = [Lines]
    list_display = ["number", "household", "day", "slot", "state", money_column("total")]
    list_filter = ["status", "slot__method"]
    list_select_related = ["household", "slot"]
    search_fields = ["number__exact", "household__reference__exact", "household__members__email"]
    show_full_result_count = False
    view_on_site = False
    actions = ["cancel"]
    readonly_fields = TOTALS
    fieldsets = [
        (None, {"fields": [("number", "status"), ("household", "day")]}),
        (_("Hand-over"), {"fields": [("slot", "cutoff_at"), ("address", "note"), "min_age"]}),
        (_("To pay on delivery"), {"fields": [*TOTALS, "codes"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return False

    @display(  # type: ignore[untyped-decorator]
        description=_("status"),
        ordering="status",
        label={"confirmed": "info", "preparing": "warning", "completed": "success"},
    )
    def state(self, order: Order) -> tuple[str, str]:
        return order.status, order.get_status_display()

    @admin.action(description=_("Cancel, and tell the household"), permissions=["change"])
    def cancel(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._apply(request, orders, lambda o: cancel_order(o, timezone.now(), by_staff=True))

    def _apply(
        self, request: HttpRequest, orders: QuerySet[Order], action: Callable[[Order], Order]
    ) -> None:
        for order in orders:
            with refusal_as_message(request):
                status = action(order).get_status_display()
                self.log_change(request, order, status)
                self.message_user(request, f"{order.number}: {status}.")

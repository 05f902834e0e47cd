from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action, display

from shop.accounts.models import Household, User
from shop.core.admin import BaseAdmin, PartInline, money_column
from shop.core.views import refusal_as_message
from shop.fulfilment.access import HAND_OVER, PICK, REFUND, may, staff_of
from shop.fulfilment.door import hand_over
from shop.orders.lifecycle import cancel_order
from shop.orders.models import Order, OrderLine, Supply
from shop.payments.models import Payment, Refund

TOTALS = tuple(
    map(money_column, ["subtotal", "discount", "delivery_fee", "tax", "total", "charged"])
)


class Lines(PartInline):
    model: type[Model] = OrderLine
    fields = readonly_fields = [
        "name",
        "sku",
        "amount",
        *map(money_column, ["price", "discount", "tax", "total"]),
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).select_related("product")

    @admin.display(description=_("SKU"))
    def sku(self, row: OrderLine | Supply) -> str:
        return row.product.sku

    @admin.display(description=_("quantity"))
    def amount(self, row: OrderLine | Supply) -> str:
        return row.quantity_label


class Supplies(Lines):
    model = Supply
    fields = readonly_fields = [*Lines.fields, "short", "is_substitute"]


class Refunds(PartInline):
    model = Refund
    fields = readonly_fields = ["made_at", "goods", money_column("total"), "reason", "by"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Refund]:
        return Refund.objects.select_related("supply", "by")

    def goods(self, refund: Refund) -> str:
        return str(refund)


class Payments(PartInline):
    model = Payment
    fields = readonly_fields = ["made_at", "method", money_column("amount"), "reference", "by"]


@admin.register(Order)
class OrderAdmin(BaseAdmin):
    """Orders change only through the business actions, never field by field."""

    inlines = [Lines, Supplies, Refunds, Payments]
    list_display = ["number", "customer", "day", "slot", "state", money_column("total")]
    list_filter = ["status", "slot__method"]
    list_select_related = ["household", "slot"]
    search_fields = ["number__exact", "household__reference__exact", "household__members__email"]
    show_full_result_count = False
    view_on_site = False
    actions = ["complete", "cancel"]
    actions_detail = ["pick_list", "door"]
    readonly_fields = TOTALS
    fieldsets = [
        (None, {"fields": [("number", "status"), ("household", "day")]}),
        (
            _("Hand-over"),
            {
                "fields": [
                    ("slot", "cutoff_at"),
                    ("address", "note"),
                    ("min_age", "allow_substitutes"),
                    ("closed_at", "failure"),
                ]
            },
        ),
        (_("To pay on delivery"), {"fields": [*TOTALS, "codes"]}),
    ]

    @admin.display(description=_("customer"))
    def customer(self, order: Order) -> str:
        recipient = order.address.partition("\n")[0] if order.postcode else ""
        return recipient or order.household.name or order.household.reference

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Order], search_term: str
    ) -> tuple[QuerySet[Order], bool]:
        """The households first, so that indexes find the orders: a join would read them all."""
        if not (term := search_term.strip()):
            return queryset, False
        by_email = User.objects.filter(email__icontains=term).values("household")
        households = ArraySubquery(
            by_email.union(Household.objects.filter(reference=term).values("pk"))
        )
        return queryset.filter(Q(number=term) | Q(household__pk__any=households)), False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Order | None = None) -> bool:
        return False

    @display(  # type: ignore[untyped-decorator]
        description=_("status"),
        ordering="status",
        label={
            "confirmed": "info",
            "preparing": "warning",
            "completed": "success",
            "failed": "danger",
        },
    )
    def state(self, order: Order) -> tuple[str, str]:
        return order.status, order.get_status_display()

    def has_hand_over_permission(self, request: HttpRequest) -> bool:
        return may(request, HAND_OVER)

    def has_pick_list_permission(self, request: HttpRequest, object_id: str) -> bool:
        return may(request, PICK) and _placed_here(object_id)

    def has_door_permission(self, request: HttpRequest, object_id: str) -> bool:
        return may(request, HAND_OVER, REFUND) and _placed_here(object_id)

    @action(description=_("Pick list"), permissions=["pick_list"])  # type: ignore[untyped-decorator]
    def pick_list(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return redirect("staff_pick", object_id)

    @action(description=_("Door and receipt"), permissions=["door"])  # type: ignore[untyped-decorator]
    def door(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return redirect("staff_order", object_id)

    @admin.action(description=_("Mark as handed over, unpaid"), permissions=["hand_over"])
    def complete(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        by, now = staff_of(request), timezone.now()
        self._apply(request, orders, lambda o: hand_over(o, None, by, now, total=o.payable))

    @admin.action(description=_("Cancel, and tell the household"), permissions=["change"])
    def cancel(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        self._apply(request, orders, lambda o: cancel_order(o, timezone.now(), by_staff=True))

    def _apply(
        self, request: HttpRequest, orders: QuerySet[Order], change: Callable[[Order], Order]
    ) -> None:
        for order in orders:
            with refusal_as_message(request):
                status = change(order).get_status_display()
                self.log_change(request, order, status)
                self.message_user(request, f"{order.number}: {status}.")


def _placed_here(object_id: str) -> bool:
    return object_id.isdecimal() and Order.objects.filter(pk=object_id).exclude(slot=None).exists()

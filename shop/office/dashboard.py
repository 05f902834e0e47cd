from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.delivery.models import SlotPattern
from shop.fulfilment.access import HAND_OVER, ORDER_JOBS, REFUND, TAKINGS, may
from shop.fulfilment.rounds import orders_on
from shop.office.checklist import checks
from shop.orders.models import OPEN, Order
from shop.payments.bills import unpaid_orders
from shop.payments.models import Payment
from shop.promotions.models import ADD, VIEW, Promotion
from shop.recalls.models import RECALL, Recall

NEXT_ORDERS = 10


@dataclass(frozen=True)
class Step:
    done: bool
    title: str
    detail: str
    url: str


def first_steps() -> list[Step]:
    return [
        Step(
            current_shop().reviewed_at is not None,
            _("Name your shop"),
            _("Set its currency, time zone, tax, fees and the postcodes that you deliver to."),
            reverse("admin:core_shop_changelist"),
        ),
        Step(
            Product.objects.exists(),
            _("Add your products"),
            _("Upload a price list as CSV or Excel, or your Shopify or WooCommerce export."),
            reverse("files"),
        ),
        Step(
            SlotPattern.objects.exists(),
            _("Open delivery or collection slots"),
            _("Shoppers can check out once there is a slot to choose."),
            reverse("admin:delivery_slotpattern_add"),
        ),
        Step(
            Promotion.objects.exists(),
            _("Run a first promotion"),
            _("It stands beside the carts of the shoppers whom it suits."),
            reverse("admin:promotions_promotion_add"),
        ),
        Step(
            Order.objects.exists(),
            _("Bring your past orders, if you have any"),
            _("The shop learns each household from them. Otherwise it learns as orders come in."),
            f"{reverse('files')}?kind=orders",
        ),
    ]


@dataclass(frozen=True)
class Job:
    title: str
    detail: str
    url: str


def jobs(request: HttpRequest) -> list[Job]:
    """Today's work, as far as it is this user's."""
    found = []
    if may(request, *ORDER_JOBS):
        due = orders_on(timezone.localdate()).filter(status__in=OPEN).count()
        found.append(Job(_("Today's orders"), _("%d open") % due, reverse("staff_day")))
    if may(request, HAND_OVER):
        found.append(Job(_("Driver's sheet"), _("Doors and amounts"), reverse("staff_sheet")))
    if may(request, HAND_OVER, REFUND):
        unpaid = _("%d to follow up") % unpaid_orders().count()
        found.append(Job(_("Unpaid orders"), unpaid, reverse("staff_unpaid")))
    if may(request, TAKINGS):
        found.append(Job(_("Takings"), _("Money and tax by day"), reverse("staff_takings")))
    if may(request, RECALL):
        in_force = _("%d in force") % Recall.objects.filter(lifted_at=None).count()
        found.append(Job(_("Recalls"), in_force, reverse("recall_new")))
    if may(request, ADD):
        url = reverse("admin:promotions_promotion_add")
        found.append(Job(_("New promotion"), _("See it before you save it"), url))
    if may(request, VIEW):
        running = Promotion.objects.running(timezone.now()).count()
        url = reverse("admin:promotions_promotion_changelist")
        found.append(Job(_("Promotions"), _("%d running") % running, url))
    if may(request, "catalogue.change_product"):
        on_sale = _("%d on sale") % Product.objects.filter(on_sale=True).count()
        found.append(Job(_("Products"), on_sale, reverse("admin:catalogue_product_changelist")))
    if may(request, "core.change_shop") and not _is_live(request):
        found.append(Job(_("Go-live checklist"), _("HTTPS, mail and backups"), reverse("go_live")))
    return found


def _is_live(request: HttpRequest) -> bool:
    return current_shop().is_demo or all(check.passed for check in checks(request))


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context["title"] = context["content_title"] = _("Overview")
    if request.user.has_perm("core.change_shop"):
        steps = first_steps()
        # A shop that trades has moved in, with or without a promotion.
        moved_in = all(step.done for step in steps) or Payment.objects.exists()
        context["steps"] = [] if moved_in else steps
    context["jobs"] = jobs(request)
    if request.user.has_perm("orders.view_order"):
        orders = Order.objects.filter(status__in=OPEN).select_related("slot")
        context["next_orders"] = orders.order_by("slot__starts_at", "pk")[:NEXT_ORDERS]
    return context


def shop_name(request: HttpRequest) -> str:
    return current_shop().name

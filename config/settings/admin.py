"""How the admin looks, and its menu."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _


def _entry(title: object, icon: str, app: str, model: str) -> dict[str, Any]:
    return {
        "title": title,
        "icon": icon,
        "link": reverse_lazy(f"admin:{app}_{model}_changelist"),
        "permission": lambda request: any(
            request.user.has_perm(f"{app}.{action}_{model}") for action in ("view", "change")
        ),
    }


def _page(title: object, icon: str, name: str, *permissions: str) -> dict[str, Any]:
    return {
        "title": title,
        "icon": icon,
        "link": reverse_lazy(name),
        "permission": lambda request: any(map(request.user.has_perm, permissions)),
    }


_PICK, _HAND_OVER, _REFUND = "orders.pick_order", "orders.hand_over_order", "payments.refund_order"
_RESULTS = "promotions.view_promotion"
_MENU = [
    (
        _("The day"),
        [
            {"title": _("Overview"), "icon": "dashboard", "link": reverse_lazy("admin:index")},
            _page(_("The day's orders"), "today", "staff_day", _PICK, _HAND_OVER, _REFUND),
            _page(_("Goods to pick"), "checklist", "staff_goods", _PICK),
            _page(_("Driver's sheet"), "local_shipping", "staff_sheet", _HAND_OVER),
            _page(_("Unpaid orders"), "pending_actions", "staff_unpaid", _HAND_OVER, _REFUND),
            _page(_("Takings"), "payments", "staff_takings", "payments.view_takings"),
            _page(_("Recalls"), "report", "recall_new", "recalls.recall_product"),
        ],
    ),
    (
        _("Trade"),
        [
            _entry(_("Orders"), "receipt_long", "orders", "order"),
            _entry(_("Standing orders"), "event_repeat", "standing", "standingorder"),
            _page(_("Order by phone"), "call", "phone", "orders.add_order"),
            _entry(_("Next week's demand"), "trending_up", "week", "expectedsale"),
        ],
    ),
    (
        _("Offers"),
        [
            _entry(_("Promotions"), "sell", "promotions", "promotion"),
            _page(_("Results"), "bar_chart", "admin:results_result_changelist", _RESULTS),
            _page(_("Ranking trial"), "science", "admin:results_trial_changelist", _RESULTS),
            _entry(_("Offer ranking"), "leaderboard", "offers", "offerranking"),
        ],
    ),
    (
        _("Catalogue"),
        [
            _entry(_("Products"), "grocery", "catalogue", "product"),
            _entry(_("Categories"), "account_tree", "catalogue", "category"),
            _entry(_("Brands"), "verified", "catalogue", "brand"),
            _entry(_("Product types"), "label", "catalogue", "producttype"),
            _entry(_("Synonyms"), "sync_alt", "search", "synonym"),
            _entry(_("Failed searches"), "search_off", "search", "failedsearch"),
        ],
    ),
    (
        _("People"),
        [
            _entry(_("Households"), "home", "accounts", "household"),
            _entry(_("Households' aisles"), "signpost", "navigation", "householdaisles"),
            _entry(_("Accounts and staff"), "person", "accounts", "user"),
            _entry(_("Staff groups"), "group", "auth", "group"),
            _entry(_("API tokens"), "key", "clients", "apitoken"),
        ],
    ),
    (
        _("Set-up"),
        [
            _entry(_("Shop settings"), "settings", "core", "shop"),
            {
                "title": _("Import and export"),
                "icon": "upload_file",
                "link": reverse_lazy("files"),
                "permission": "shop.uploads.kinds.may_import",
            },
            _entry(_("Weekly slots"), "schedule", "delivery", "slotpattern"),
            _entry(_("Closed days"), "event_busy", "delivery", "closedday"),
            _page(_("Go-live checklist"), "rocket_launch", "go_live", "core.change_shop"),
            _page(_("Status"), "monitor_heart", "status", _RESULTS, "core.change_shop"),
        ],
    ),
]
_GREENS = {
    "50": "#f0f8f2",
    "100": "#dcefe1",
    "200": "#badfc6",
    "300": "#8cc6a2",
    "400": "#5aa67a",
    "500": "#35885b",
    "600": "#1f6b45",
    "700": "#1a5738",
    "800": "#17462f",
    "900": "#133a27",
    "950": "#0a2016",
}

UNFOLD = {
    "SITE_TITLE": "Larder",
    "SITE_HEADER": "shop.office.dashboard.shop_name",
    "SITE_SYMBOL": "storefront",
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("larder/icon.svg")}],
    "DASHBOARD_CALLBACK": "shop.office.dashboard.dashboard",
    "STYLES": [lambda request: static("larder/admin.css")],
    "SCRIPTS": [lambda request: static("larder/admin.js")],
    "COLORS": {"primary": _GREENS},
    "SIDEBAR": {"navigation": [{"title": title, "items": items} for title, items in _MENU]},
}

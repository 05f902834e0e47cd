"""Who may use which address. Whatever no line here opens must refuse, so a new URL needs one."""

import re

P, C, K, D, O = EVERY_ROLE = "Promotions", "Catalogue", "Picking", "Driver", "Office"  # noqa: E741
# They meet households' names, addresses and notes in their work.
TRUSTED = {K, D, O}
# Also staff without a role.
ALL_STAFF = (*EVERY_ROLE, None)

# The patterns are for "METHOD path", less any /api/v1, so a page and its endpoint share a line.
OPEN_TO_GUESTS = [
    r"/$|/(products|categories|media|search|aisles|a-z|navigation|offers|cart|demo|slots|quote)/",
    r"/(shop|schema|docs)/$|/list/(fill/)?$|/lists/(match|fill)/",
    r"POST /tokens/$|/accounts/($|login|logout|inactive|signup|reset|password/reset)",
    r"/account/household/join/|/accounts/confirm-email/",
]
# These ignore a token, or work with any.
ANY_SCOPE = r"(POST /tokens|/tokens/current|/schema|/docs)/$|/accounts/"
# Rows that belong to the shop, not to a household.
SHARED_ROWS = r"/(products|offers|demo)/"

# The first line that matches decides. With no role, it is the owner's alone.
JOBS = [
    (r"/admin/($|login/|logout/|password_change/|jsi18n/|search/$|r/)", ALL_STAFF),
    (r"/admin/(accounts/$|accounts/household/)", [O]),
    (r"/admin/(promotions|offers|results)/|/staff/(promotions|offer-ranking|results|trials)/", [P]),
    (r"/(admin|staff)/status/", [P]),
    (r"/admin/catalogue/product/\d+/delete/", []),
    (r"/admin/(catalogue|search|week)/|/staff/(products|stock)/", [C]),
    (r"/(admin/files|staff/exports)/products", [C]),
    (r"/(admin/files|staff/exports)/promotions", [P]),
    (r"/(admin/files|staff/exports)/orders", [O]),
    (r"/(admin/files|staff/uploads)/$", [P, C, O]),
    (r"/(admin/files|staff/uploads)/\d", [C]),
    (r"/staff/(orders/\d+/)?(goods|pick|substitutes)/|/admin/orders/order/\d+/pick_list/", [K]),
    (r"/staff/(sheet|orders/\d+/(hand-over|fail|pay))/", [D]),
    (r"/staff/(unpaid|orders/unpaid|orders/\d+/receipt)/|/admin/orders/order/\d+/door/", [D, O]),
    (r"/staff/(orders/(\d+/)?)?$", [K, D, O]),
    (r"/staff/(takings|recalls|closures|phone-orders|order-history|orders/\d+/\S*refund)/", [O]),
    (r"/admin/(orders|standing|delivery|phone)/", [O]),
    (r"/admin/(accounts|auth|clients|core|navigation|go-live|files|autocomplete)/", []),
    (r"/admin/category:dairy|/staff/(households|exports)/", []),
]


def _matches(pattern, method, path):
    return re.match(rf"(\w+ )?({pattern})", f"{method} {path.removeprefix('/api/v1')}")


def is_open_to_guests(method, path):
    return any(_matches(pattern, method, path) for pattern in OPEN_TO_GUESTS)


def needs_no_scope(method, path):
    return _matches(ANY_SCOPE, method, path)


def names_a_shared_row(path):
    return _matches(SHARED_ROWS, "GET", path)


def roles_for(method, path):
    for pattern, roles in JOBS:
        if _matches(pattern, method, path):
            return set(roles)
    raise LookupError(f"Whose job is {path}? Add it to JOBS.")

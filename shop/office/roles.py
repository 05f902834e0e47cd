"""The staff's roles: groups whose permissions this code sets after every migration.

None of them can edit accounts or groups, so nobody can raise their own rights.
"""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction

from shop.fulfilment.access import HAND_OVER, PICK, REFUND, TAKINGS
from shop.recalls.models import RECALL


def _can(actions: str, *models: str) -> list[str]:
    return [model.replace(".", f".{action}_") for model in models for action in actions.split()]


_MANAGE = "view add change delete"
ROLES = {
    "Promotions": [
        *_can(_MANAGE, "promotions.promotion"),
        *_can("view change", "offers.offerranking"),
    ],
    "Catalogue": [
        *_can("view add change", "catalogue.product"),
        *_can(_MANAGE, "catalogue.category", "catalogue.brand", "catalogue.producttype"),
        *_can(_MANAGE, "search.synonym"),
        *_can("view delete", "search.failedsearch"),
        *_can("view", "week.expectedsale"),
    ],
    "Picking": [PICK],
    "Driver": [HAND_OVER],
    "Office": [
        *(REFUND, TAKINGS, RECALL),
        *_can("view add change", "orders.order"),
        *_can("view change", "standing.standingorder"),
        *_can("view", "accounts.household"),
        *_can(_MANAGE, "delivery.slotpattern", "delivery.closedday"),
    ],
}


@transaction.atomic
def keep_roles(**kwargs: Any) -> None:
    # Apps get their permissions in turn, and some of these have not had theirs yet.
    labels = {name.partition(".")[0] for names in ROLES.values() for name in names}
    for label in labels:
        create_permissions(apps.get_app_config(label), verbosity=0)
    permissions = Permission.objects.values_list("content_type__app_label", "codename", "pk")
    ids = {f"{label}.{codename}": pk for label, codename, pk in permissions}
    for role, names in ROLES.items():
        group = Group.objects.get_or_create(name=role)[0]
        group.permissions.set([ids[name] for name in names])

import re

import pytest
from django.contrib.auth.models import Group, Permission
from pytest_django.asserts import assertNotContains

from shop.office.roles import ROLES, keep_roles
from tests import factories
from tests.shop.core.admin_pages import OpenForm

pytestmark = pytest.mark.django_db

_LOOKUP = "/admin/autocomplete/?app_label={}&model_name={}&field_name={}"
# Each address, with the roles that may open it.
DOORS = {
    "/admin/promotions/promotion/": {"Promotions"},
    "/admin/promotions/promotion/add/": {"Promotions"},
    "/admin/promotions/promotion/history/": {"Promotions"},
    "/admin/promotions/promotion/picker/?q=milk": {"Promotions"},
    "/admin/offers/offerranking/": {"Promotions"},
    "/api/v1/staff/promotions/": {"Promotions"},
    "/api/v1/staff/offer-ranking/": {"Promotions"},
    "/admin/catalogue/product/": {"Catalogue"},
    "/admin/catalogue/category/add/": {"Catalogue"},
    "/admin/search/synonym/": {"Catalogue"},
    _LOOKUP.format("catalogue", "product", "brand"): {"Catalogue"},
    "/staff/goods/": {"Picking"},
    "/staff/sheet/": {"Driver"},
    "/staff/": {"Picking", "Driver", "Office"},
    "/staff/takings/": {"Office"},
    "/admin/orders/order/": {"Office"},
    "/admin/phone/": {"Office"},
    "/admin/delivery/slotpattern/": {"Office"},
    "/admin/accounts/household/": {"Office"},
    _LOOKUP.format("accounts", "user", "household"): {"Office"},
    "/admin/navigation/householdaisles/": set(),
    "/admin/accounts/user/": set(),
    "/admin/auth/group/": set(),
    "/admin/core/shop/1/change/": set(),
}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_opens_the_doors_of_its_job_and_no_others(client, role):
    client.force_login(factories.staff(role))
    expected = {url: 200 if role in roles else 403 for url, roles in DOORS.items()}
    assert {url: client.get(url).status_code for url in DOORS} == expected


@pytest.mark.parametrize("role", ROLES)
def test_the_front_page_links_only_to_what_the_role_may_open(client, household, role):
    order = factories.order(household, {factories.product(): 1})
    client.force_login(factories.staff(role))
    front = client.get("/admin/").text
    links = set(re.findall(r'href="(/(?:admin|staff)/[^"]+)"', front))
    assert links
    assert dict.fromkeys(links, 200) == {
        url: client.get(url, follow=True).status_code for url in links
    }
    assert (order.number in front) == (role == "Office")


def test_the_promotions_role_cannot_rank_for_a_household(client, household):
    client.force_login(factories.staff("Promotions"))
    typed = {"method": "personal", "household": household.pk}
    response = client.post("/admin/offers/offerranking/", typed)
    assert "household" not in response.context["form"].fields
    assertNotContains(response, household.reference)


def test_migrating_puts_the_roles_right_and_leaves_other_groups_alone():
    extra = Permission.objects.get(codename="change_user")
    own, picking = Group.objects.create(name="Helpdesk"), Group.objects.get(name="Picking")
    own.permissions.set([extra])
    picking.permissions.set([extra])
    Group.objects.filter(name="Driver").delete()
    keep_roles()
    assert (own.permissions.get(), picking.permissions.get().codename) == (extra, "pick_order")
    assert Group.objects.get(name="Driver").permissions.exists()


def test_an_account_can_use_the_admin_exactly_while_it_has_a_role(admin_client, user):
    for groups in ([Group.objects.get(name="Picking").pk], []):
        form = OpenForm(admin_client, f"/admin/accounts/user/{user.pk}/change/")
        assert form.save(groups=groups) == {}
        user.refresh_from_db()
        assert user.is_staff == bool(groups)


def test_staff_are_added_with_their_roles_in_one_form(admin_client, django_user_model):
    typed = dict.fromkeys(["password1", "password2"], "a long pass phrase")
    typed |= {"email": "picker@example.com", "groups": Group.objects.get(name="Picking").pk}
    admin_client.post("/admin/accounts/user/add/", typed)
    picker = django_user_model.objects.get(email="picker@example.com")
    assert (picker.is_staff, picker.groups.get().name) == (True, "Picking")


def test_whoever_may_edit_accounts_and_groups_still_cannot_raise_their_rights(
    client, user, admin_user
):
    helper = factories.staff("Picking")
    rights = Permission.objects.filter(content_type__model__in=["user", "group"])
    helper.user_permissions.set(rights)
    client.force_login(helper)
    raised = {"is_superuser": "on", "is_staff": "on", "groups": Group.objects.get(name="Office").pk}
    assert OpenForm(client, f"/admin/accounts/user/{user.pk}/change/").save(**raised) == {}
    user.refresh_from_db()
    assert (user.is_superuser, user.is_staff, user.groups.count()) == (False, False, 0)
    assert 'name="groups"' not in client.get("/admin/accounts/user/add/").text
    own_group = Group.objects.create(name="Helpdesk")
    urls = [
        f"/admin/accounts/user/{helper.pk}/change/",
        f"/admin/accounts/user/{admin_user.pk}/password/",
        f"/admin/accounts/user/{admin_user.pk}/delete/",
        f"/admin/auth/group/{own_group.pk}/change/",
        "/admin/auth/group/add/",
    ]
    assert {client.post(url, raised).status_code for url in urls} == {403}


def test_a_superuser_can_neither_lock_themselves_out_nor_edit_a_role(admin_client, admin_user):
    admin_client.post(f"/admin/accounts/user/{admin_user.pk}/change/", {"email": "a@example.com"})
    admin_user.refresh_from_db()
    assert admin_user.email == "a@example.com"
    assert (admin_user.is_superuser, admin_user.is_staff, admin_user.is_active) == (True,) * 3
    url = f"/admin/auth/group/{Group.objects.get(name='Picking').pk}/change/"
    assert admin_client.post(url, {"name": "All"}).status_code == 403

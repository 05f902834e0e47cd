from datetime import date, timedelta

import pytest
from django.utils import timezone

from shop.accounts import credentials
from shop.accounts.models import Household, User
from shop.cart.models import Cart
from shop.core.errors import Refusal
from shop.mail.models import Mail
from shop.members import invitations, membership
from shop.members.models import Invitation
from shop.members.tasks import forget_invitations
from shop.orders.lifecycle import cancel_order
from shop.privacy.download import download
from shop.promotions.models import Usage
from shop.standing.schedule import standing_of
from tests import factories
from tests.shop.accounts.letters import last_key, last_link, verified_user
from tests.shop.members.sharing import invite, join
from tests.shop.standing import weeks

pytestmark = pytest.mark.django_db

DAY = date(2024, 3, 1)


@pytest.fixture
def host():
    return verified_user()


@pytest.fixture
def milk():
    return factories.product("Milk", 100, stock=100)


def refusal_of(action, *arguments, **options):
    with pytest.raises(Refusal) as caught:
        action(*arguments, **options)
    return caught.value.code


def test_an_invitation_is_sent_followed_and_left_in_pages(client, host, user):
    client.force_login(host)
    client.post("/account/household/", {"email": user.email.upper()})
    link = last_link(user.email)
    assert last_key(user.email) not in client.get("/account/household/").text
    assert "only for the address above" in client.post(link).text
    client.logout()
    assert "Sign up with that address" in client.post(link).text
    client.force_login(user)
    assert "Join the household" in client.get(link).text
    assert client.post(link).url == "/account/household/"
    user.refresh_from_db()
    assert (user.household, user.is_verified) == (host.household, True)
    assert "has joined" in Mail.objects.get(recipient=host.email).subject
    assert "has been used" in client.post(link).text

    leaving = f"/account/household/members/{user.pk}/remove/"
    assert "Leave this household?" in client.get(leaving).text
    client.post(leaving)
    assert host.household.members.get() == host


def test_a_client_invites_withdraws_joins_and_removes(api, host, user):
    hosts, url = factories.api_client(host), "/api/v1/household/"
    first = hosts.post(f"{url}invitations/", {"email": user.email}).json()
    withdrawn = last_key(user.email)
    assert api.get(f"{url}invitations/").json()["results"] == []
    assert api.delete(f"{url}invitations/{first['id']}/").status_code == 404
    assert hosts.delete(f"{url}invitations/{first['id']}/").status_code == 204
    assert not Mail.objects.exists()
    assert api.post(f"{url}join/", {"key": withdrawn}).json()["code"] == "bad_link"
    assert api.delete(f"{url}members/{host.pk}/").status_code == 404

    assert api.post(f"{url}join/", {"key": invite(host, user.email)}).status_code == 204
    assert [each["id"] for each in api.get(f"{url}members/").json()["results"]] == [
        host.pk,
        user.pk,
    ]
    assert api.delete(f"{url}members/{host.pk}/").json()["code"] == "not_host"
    assert hosts.delete(f"{url}members/{user.pk}/").status_code == 204
    assert api.get(f"{url}members/").json()["count"] == 1


def test_invitations_are_bound_expire_and_replace_each_other(host, user):
    now = timezone.now()
    replaced, key = invite(host, user.email), invite(host, user.email)
    assert refusal_of(invitations.accept, user, replaced, now) == "bad_link"
    assert refusal_of(invitations.accept, verified_user(), key, now) == "wrong_account"
    assert refusal_of(invitations.accept, user, key, now + timedelta(days=8)) == "bad_link"
    Invitation.objects.update(expires_at=now)
    forget_invitations()
    assert not Invitation.objects.exists()


def test_inviting_needs_a_verified_address_and_has_limits(host, user):
    assert refusal_of(invite, user, host.email) == "unverified"
    assert refusal_of(invite, host, host.email) == "already_member"
    for number in range(invitations.MAX_MEMBERS - 1):
        invite(host, f"guest{number}@example.com")
    assert refusal_of(invite, host, user.email) == "household_full"
    for _ in range(4):
        invite(host, "guest0@example.com")
    assert refusal_of(invite, host, "guest0@example.com") == "throttled"


def test_the_joiners_things_all_come_along(host, user, milk):
    bread, own, shared = factories.product("Bread"), user.household, host.household
    factories.promotion(products=[milk], percent=10)
    factories.order(shared, {milk: 1})
    placed = factories.order(own, {milk: 2})
    factories.address(own, street="2 Other Street")
    factories.cart(own, {milk: 3, bread: 1})
    factories.cart(shared, {milk: 1})
    for household in (own, shared):
        household.lists.create(name="Weekly", text=f"milk {household.pk}")
        household.corrections.create(key="m", words="m", product=milk, chosen_at=timezone.now())
        household.stock_corrections.create(product=milk, day=DAY)
    Household.objects.filter(pk=own.pk).update(allergens=["soy"], diets=["vegan"])
    Household.objects.filter(pk=shared.pk).update(allergens=["milk"], sensitive_opt_ins=["alcohol"])

    shared = join(user, host).household

    assert Cart.objects.get().quantities() == {milk.pk: 3, bread.pk: 1}
    assert (shared.orders.count(), shared.addresses.count()) == (2, 2)
    assert [each.name for each in shared.lists.all()] == ["Weekly", "Weekly (2)"]
    assert (shared.allergens, shared.diets) == (["milk", "soy"], ["vegan"])
    assert shared.sensitive_opt_ins == []
    assert Usage.objects.get().orders == 2
    cancel_order(shared.orders.get(pk=placed.pk), timezone.now())
    assert Usage.objects.get().orders == 1


def test_a_standing_order_comes_along_but_two_cannot_be_joined(host, user, milk):
    factories.shop(time_zone="Europe/Berlin")
    factories.slot_pattern(weekdays=[3])
    third = factories.user()
    factories.address(host.household, phone="030 1234")
    for each in (user, third):
        weeks.start(each.household, {milk: 2})
    join(user, host)
    assert standing_of(host.household).address == host.household.addresses.get()
    assert refusal_of(join, third, host) == "two_standing_orders"
    assert standing_of(third.household)
    assert Invitation.objects.filter(email=third.email).exists()
    weeks.assert_books_balance()


def test_carts_that_do_not_fit_together_lose_nothing(host, user, milk, monkeypatch):
    factories.cart(host.household, {milk: 1})
    cart = factories.cart(user.household, {factories.product("Bread"): 1})
    monkeypatch.setattr("shop.cart.services.MAX_LINES", 1)
    assert refusal_of(join, user, host) == "cart_full"
    assert Cart.objects.get(household=user.household).quantities() == cart.quantities() != {}


def test_orders_made_with_personalisation_off_stay_unlearned(host, user, milk):
    factories.past_order(user.household, DAY, {milk: 1})
    Household.objects.filter(pk=user.household_id).update(personalised=False)
    assert join(user, host).household.orders.get().left_out


@pytest.mark.parametrize("who", ["host", "user"])
def test_whoever_leaves_takes_their_own_past_and_leaves_the_rest(host, user, milk, who):
    leaver, stayer = (host, user) if who == "host" else (user, host)
    factories.past_order(leaver.household, DAY, {milk: 1})
    factories.order(leaver.household, {milk: 1})
    factories.past_order(stayer.household, DAY + timedelta(1), {milk: 1})
    shared = join(user, host).household
    factories.past_order(shared, DAY + timedelta(2), {milk: 1})
    Household.objects.filter(pk=shared.pk).update(allergens=["soy"])
    invite(leaver, "back-door@example.com")

    own = membership.leave(leaver)

    assert (own.orders.get().day, own.allergens) == (DAY, ["soy"])
    assert shared.orders.count() == 3
    assert not Invitation.objects.exists()
    assert refusal_of(membership.leave, leaver) == "only_member"


def test_a_member_of_a_shared_household_must_leave_it_before_joining_another(host, user):
    join(user, host)
    assert refusal_of(join, user, verified_user()) == "already_sharing"
    assert User.objects.get(pk=user.pk).household == host.household


def test_a_host_cannot_remove_someone_who_has_moved_on(host, user):
    stale = User.objects.get(pk=join(user, host).pk)
    membership.leave(user)
    assert refusal_of(membership.remove, stale, by=host) == "not_host"


def test_a_members_download_lacks_what_another_chose_before_joining(host, user):
    Household.objects.filter(pk=user.household_id).update(sensitive_opt_ins=["pregnancy"])
    join(user, host)
    assert "pregnancy" in download(user, timezone.now()).text
    assert "pregnancy" not in download(host, timezone.now()).text


def test_starting_afresh_leaves_the_other_members_their_standing_order(host, user, milk):
    factories.shop(time_zone="Europe/Berlin")
    factories.slot_pattern(weekdays=[3])
    weeks.start(join(user, host).household, {milk: 2})
    User.objects.filter(pk=user.pk).update(email=(corrected := "corrected@example.com"))
    credentials.request_reset("guest", corrected)
    credentials.reset_password("guest", last_key(corrected), "my own password", start_afresh=True)
    assert standing_of(host.household).is_active


def test_an_invitation_from_a_stolen_session_ends_with_the_password(host, user):
    key = invite(host, user.email)
    credentials.change_password(host, "quite another password")
    assert refusal_of(invitations.accept, user, key, timezone.now()) == "bad_link"

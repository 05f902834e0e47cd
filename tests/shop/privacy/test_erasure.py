from datetime import date

import pytest
from django.contrib.sessions.models import Session
from django.db import IntegrityError, connection, transaction
from django.db.models import Sum
from django.test import Client
from django.utils import timezone

from shop.accounts.models import Household, User
from shop.core.errors import Refusal
from shop.mail.tasks import send_due_mail
from shop.members.attaching import attach_by_hand
from shop.orders.lifecycle import cancel_order
from shop.orders.models import Order
from shop.payments.models import Payment, PaymentMethod, Refund
from shop.payments.settling import Tender
from shop.privacy.erasure import delete_account
from shop.privacy.tasks import forget_sessions
from tests import factories
from tests.factories import PASSWORD
from tests.shop.accounts.letters import verified_user
from tests.shop.fulfilment.work import deliver, due_order, pick, refund, staff
from tests.shop.members.sharing import invite, join
from tests.shop.standing import weeks

pytestmark = pytest.mark.django_db

MARK = "tell-tale"


@pytest.fixture
def milk():
    return factories.product("Milk", 100, stock=100)


def tables_with(text):
    with connection.cursor() as cursor:
        return [
            table
            for table in connection.introspection.table_names()
            if cursor.execute(
                f"SELECT 1 FROM {table} AS row WHERE row::text ILIKE %s", [f"%{text}%"]
            ).fetchone()
        ]


def all_revisions():
    return Household.objects.aggregate(total=Sum("revision"))["total"]


def delivered(household, milk, tender, **fields):
    order = due_order(household, {milk: 2}, **fields)
    pick(order, milk, 2)
    deliver(order, tender)
    return order


def test_no_trace_is_left_in_any_table_and_the_books_stand(client, admin_user, milk):
    factories.shop(time_zone="Europe/Berlin")
    factories.slot_pattern()
    email = f"{MARK}@example.com"
    user = User.objects.create_user(email, PASSWORD, verified_email=email)
    household = user.household
    old = Household.objects.create(reference=MARK, name=MARK, email=email)
    factories.past_order(old, date(2024, 3, 1), {milk: 1})
    attach_by_hand(old, email, by=admin_user)
    factories.address(household, recipient=MARK, street=MARK, phone=MARK)
    order = delivered(household, milk, Tender(PaymentMethod.CARD, MARK), note=MARK)
    refund(order, {milk: 1}, reason=MARK)
    weeks.start(household, {milk: 1}, note=MARK)
    household.lists.create(name=MARK, text=MARK)
    factories.cart(household, {milk: 1})
    invite(user, "friend@example.com")
    invite(verified_user(), email)
    api, other_browser = factories.api_client(user), Client()
    other_browser.force_login(user)
    client.force_login(user)
    payments, revisions = list(Payment.objects.values_list("order", "amount")), all_revisions()
    assert len(tables_with(MARK)) >= 10

    assert "not your password" in client.post("/account/delete/", {"password": "x"}).text
    assert client.post("/account/delete/", {"password": PASSWORD}).url == "/"

    assert tables_with(MARK) == []
    kept = Order.objects.get()
    assert (kept.number, kept.total, kept.postcode) == (order.number, order.total, "")
    assert (kept.household.erased, kept.household.personalised) == (True, False)
    assert list(Payment.objects.values_list("order", "amount")) == payments
    assert all_revisions() > revisions
    assert api.get("/api/v1/account/").status_code == 401
    assert weeks.booked_days() == [timezone.localdate(kept.slot.starts_at)]
    Client().force_login(admin_user)
    forget_sessions(user.pk)
    assert Session.objects.get().get_decoded()["_auth_user_id"] == str(admin_user.pk)


def test_the_books_allow_no_other_edit(household, milk):
    refund(delivered(household, milk, Tender(PaymentMethod.CARD, MARK)), {milk: 1})
    for model, edit in [
        (Payment, {"reference": "other"}),
        (Payment, {"reference": "", "amount": 1}),
        (Refund, {"reason": "", "total": 1}),
    ]:
        with pytest.raises(IntegrityError), transaction.atomic():
            model.objects.update(**edit)


def test_an_open_or_unpaid_order_comes_first(api, shopper, household, milk):
    def attempt():
        return api.post("/api/v1/account/delete/", {"password": PASSWORD}).json()["code"]

    order = factories.order(household, {milk: 1})
    assert attempt() == "order_open"
    assert "still open" in shopper.get("/account/delete/").text
    cancel_order(order, timezone.now())
    delivered(household, milk, None)
    assert attempt() == "order_unpaid"


def test_the_other_members_keep_what_was_shared(api, user, milk):
    host = verified_user()
    factories.past_order(user.household, date(2024, 3, 1), {milk: 1})
    shared = join(user, host).household
    order = factories.order(shared, {milk: 1})
    assert api.post("/api/v1/account/delete/", {"password": PASSWORD}).status_code == 204
    assert (shared.members.get(), shared.orders.get()) == (host, order)
    assert shared.orders.get().address
    send_due_mail()  # the host is told who has left
    assert tables_with(user.email) == []


def test_the_last_admin_stays(admin_user):
    with pytest.raises(Refusal, match="only administrator"):
        delete_account(admin_user, timezone.now())
    other = factories.user(is_staff=True, is_superuser=True)
    delete_account(admin_user, timezone.now())
    assert User.objects.get() == other


def test_staff_who_took_payments_leave_a_blank_account(household, milk):
    delivered(household, milk, Tender(PaymentMethod.CASH))
    driver = Payment.objects.get().by
    factories.api_client(driver)
    delete_account(driver, timezone.now())
    blank = Payment.objects.get().by
    assert not any([blank.is_active, blank.is_staff, blank.has_usable_password()])
    assert not blank.api_tokens.exists()
    assert tables_with(driver.email) == []


def test_staff_delete_accounts_and_imported_households_by_the_same_rules(client, admin_user, user):
    def erase(model, *chosen):
        data = {"action": "erase", "_selected_action": [each.pk for each in chosen]}
        url = f"/admin/accounts/{model}/"
        client.post(url, data)
        assert all(type(each).objects.filter(pk=each.pk).exists() for each in chosen)
        client.post(url, data | {"confirmed": "yes"})

    old = Household.objects.create(reference=MARK, name=MARK)
    client.force_login(staff("view_household", "change_household"))
    erase("household", old)
    client.force_login(staff("view_household", "delete_household", "view_user", "delete_user"))
    erase("household", old, user.household)
    assert tables_with(MARK) == []
    erase("user", user, admin_user)
    assert tables_with(user.email) == []
    assert User.objects.get(pk=admin_user.pk).is_active


def test_a_members_name_leaves_the_shared_household_with_them(admin_user, user):
    attach_by_hand(Household.objects.create(name=MARK), user.email, by=admin_user)
    user.refresh_from_db()
    assert join(user, verified_user()).household.name == MARK
    delete_account(user, timezone.now())
    assert tables_with(MARK) == []


def test_a_promotions_history_forgets_a_deleted_editors_address():
    editor, squatter = staff("change_promotion"), factories.user()
    promotion = factories.promotion(percent=10)
    for each in (editor, squatter):
        promotion.changes.create(by=each.email, differences=[])
        delete_account(each, timezone.now())
    assert tables_with(editor.email) == []
    assert promotion.changes.filter(by=squatter.email).exists()

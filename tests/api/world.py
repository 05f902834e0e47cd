"""A fitted shop, and one household that has one of everything."""

import copy
import re
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.utils import timezone

from recommender.offers.dismissals import set_dismissed
from recommender.results.trials import start_trial
from recommender.search.services import remember, save_list
from recommender.week.feedback import set_still_have
from shop.accounts.models import User
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.clients.tokens import issue_token
from shop.mail.models import Mail
from shop.members.invitations import invite
from shop.orders.models import Order
from shop.recalls.recalling import recall_product
from shop.standing import schedule
from shop.uploads.services import start_upload
from tests import factories
from tests.grocery import stock_and_fit
from tests.shop.fulfilment import work

# The first row of every table has this id, so one number fills any address with a real object.
ID = 7001
# It is in all of the household's own words, and nowhere else.
SECRET = "zanzibar"


@dataclass
class World:
    owner: User
    product: Product
    # Open, picked, handed over unpaid, and paid.
    orders: list[Order]
    invitation_key: str


def build_world():
    _restart_ids()
    now, email = timezone.now(), f"{SECRET}@example.com"
    owner = User.objects.create_user(email, factories.PASSWORD, verified_email=email)
    household = owner.household
    milk = factories.product("Goat milk", 150, aisle="Dairy > Milk", maker="Acme", stock=500)
    offer = factories.promotion(products=[milk], percent=10)
    factories.promotion("basket_percent_off", percent=5, code="SAVE")
    address = factories.address(household, recipient=SECRET, street=f"1 {SECRET} Street")
    orders = [factories.order(household, {milk: 2}, note=SECRET)]
    for _ in range(3):
        orders.append(work.due_order(household, {milk: 2}, note=SECRET))
        work.pick(orders[-1], milk, 2)
    work.deliver(orders[2], tender=None)
    work.deliver(orders[3])
    terms = schedule.Terms(schedule.first_openings(now)[-1].key, address=address, note=SECRET)
    schedule.save_standing(household, terms, now, {milk.pk: 1})
    save_list(household, SECRET, f"milk\n{SECRET}")
    remember(household, {SECRET: milk}, now)
    set_still_have(household, milk, timezone.localdate(), has=True)
    set_dismissed(Visit(household, now), offer.pk, dismissed=True)
    issue_token(owner, name=SECRET)
    invite(owner, f"guest.{email}", now)
    key = re.search(r"/join/([^/]+)/", Mail.objects.latest("pk").body)[1]
    factories.cart(household, {milk: 3})
    stock_and_fit()
    today = timezone.localdate()
    recall_product(factories.product(), today - timedelta(7), today, "Glass.", work.staff(), now)
    start_trial(10, now)
    file = SimpleUploadedFile("products.csv", b"sku,name,price\nTEA,Tea,2.00\n")
    start_upload(kind="products", file=file, by=work.staff(), now=now)
    return World(owner, milk, orders, key)


def _restart_ids():
    """Unlike `setval`, this is rolled back with the test."""
    with connection.cursor() as cursor:
        for model in apps.get_models():
            for sequence in connection.introspection.get_sequences(cursor, model._meta.db_table):
                cursor.execute(f"ALTER SEQUENCE {sequence['name']} RESTART WITH {ID}")


@contextmanager
def undone(client=None):
    """Whatever a request does, the next one meets the same shop, with the same cookies."""
    cookies = client and copy.deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    if client:
        client.cookies = cookies

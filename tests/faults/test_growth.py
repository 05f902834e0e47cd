"""What grows is a business record, or is capped, or is swept. See docs/reference/limits.md."""

import gc
import os
import time
import weakref
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from navigation import store
from navigation.models import StoredTree
from navigation.tree import Facets
from recommender import tasks
from recommender.offers import board
from recommender.retrieval import text
from recommender.week import feedback
from shop.accounts.evidence import record_evidence
from shop.catalogue.models import Product
from shop.catalogue.photos import DAY_SECONDS, UNUSED_DAYS_KEPT, Rendition
from shop.catalogue.screen import Natures
from shop.catalogue.snapshot import current_catalogue
from shop.catalogue.tasks import forget_replaced_photos, thin_price_history
from shop.office.tasks import ADMIN_LOG_KEPT, forget_old_edits
from shop.promotions.book import current_book
from shop.promotions.models import PastCut
from shop.promotions.past_cuts import keep_wiped
from shop.promotions.till import Till
from tests import factories

pytestmark = pytest.mark.django_db

# What the shop trades on. They grow with its customers, orders and range, or by its staff's hand.
RECORDS = """
    accounts_household accounts_user accounts_user_groups accounts_user_user_permissions
    auth_group auth_group_permissions
    catalogue_brand catalogue_category catalogue_product catalogue_producttype
    delivery_closedday delivery_slot delivery_slotpattern
    orders_discount orders_order orders_orderline orders_supply payments_payment payments_refund
    promotions_promotion promotions_promotion_brands promotions_promotion_categories
    promotions_promotion_products promotions_usage
    recalls_recall recalls_recall_mailed recalls_recall_orders
    search_synonym standing_occurrence
"""
# A fixed few rows, in all or for each record; or none, where a library's table is not used.
FIXED = """
    account_emailaddress account_emailconfirmation auth_permission core_revision core_shop
    demo_sample django_content_type django_migrations members_departedorder offers_offerranking
    privacy_tombstone
    recommender_storedhouseholdfit recommender_storedshopfit standing_standingorder
    status_evaluation status_pulse
"""
# By the limit that is applied where rows are added.
CAPPED = {
    "cart_cartline": "shop.cart.services.MAX_LINES",
    "clients_apitoken": "shop.clients.tokens.MAX_TOKENS",
    "core_cache": "config.settings.CACHES",
    "delivery_address": "shop.delivery.addresses.MAX_ADDRESSES",
    "mail_mail": "shop.mail.tasks.MAX_ATTEMPTS",
    "navigation_sharedtree": "navigation.store.GRACE",
    "navigation_storedtree": "navigation.store.MAX_TREES",
    "promotions_change": "shop.promotions.history.MAX_CHANGES",
    "promotions_pastcut": "shop.promotions.past_cuts.KEPT",
    "recommender_stockcorrection": "recommender.week.feedback.MAX_STOCK_CORRECTIONS",
    "results_trial": "recommender.results.trials.MAX_TRIALS",
    "search_correction": "recommender.search.services.MAX_CORRECTIONS",
    "search_failedsearch": "recommender.search.services.MAX_FAILED_SEARCHES",
    "search_savedlist": "recommender.search.services.MAX_LISTS",
    "standing_regular": "shop.cart.services.MAX_LINES",
    "status_failure": "evaluation.status.watching.MAX_FAILURES",
    "uploads_savedmapping": "shop.uploads.running.MAX_MAPPINGS",
}
# By the task that deletes old rows.
SWEPT = {
    "recommender.results.tasks.sweep_results": (
        "results_daycount results_daysale results_encounter results_participant"
    ),
    "shop.cart.tasks.forget_guests": "cart_cart django_session",
    "shop.catalogue.tasks.thin_price_history": "catalogue_pricechange",
    "shop.clients.tasks.forget_old_calls": "clients_answer core_tally",
    "shop.members.tasks.forget_invitations": "members_invitation",
    "shop.office.tasks.forget_old_edits": "django_admin_log",
    "shop.uploads.tasks.sweep_uploads": "uploads_part uploads_progress uploads_upload",
}


def test_every_table_is_a_record_or_fixed_or_capped_or_swept():
    listed = " ".join([RECORDS, FIXED, *CAPPED, *SWEPT.values()]).split()
    assert sorted(connection.introspection.table_names()) == sorted(listed)


def test_every_cap_exists_and_every_sweep_is_scheduled():
    assert all(map(import_string, [*CAPPED.values(), *SWEPT]))
    assert SWEPT.keys() <= settings.CELERY_BEAT_SCHEDULE.keys()


def test_old_prices_are_thinned_and_the_lowest_since_any_day_stays():
    now, milk = timezone.now(), factories.product(price=100)
    for days_ago, price in [(900, 150), (800, 130), (700, 160), (600, 140), (20, 120), (10, 170)]:
        milk = factories.edit(milk, now - timedelta(days=days_ago), price=price)

    def lowest_since_each_day():
        prices = Product.objects.for_pricing().get().old_prices
        days = (now - timedelta(days=ago) for ago in range(15, 1000, 10))
        return [min(price for ended, price in prices if ended > day) for day in days]

    before = lowest_since_each_day()
    thin_price_history()
    assert lowest_since_each_day() == before
    assert [change.old_price for change in milk.price_changes.all()] == [120, 140, 100]


def test_a_photo_goes_a_month_after_it_was_last_in_use(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    shown, replaced, stored_again = (Rendition(bytes([number])) for number in range(3))
    long_ago = time.time() - (UNUSED_DAYS_KEPT + 1) * DAY_SECONDS
    for each in (shown, replaced, stored_again):
        os.utime(default_storage.path(each.store()), (long_ago, long_ago))
    milk = factories.product(photo=shown.name, thumbnail=shown.name)
    stored_again.store()
    forget_replaced_photos()
    factories.edit(milk, photo="", thumbnail="")
    forget_replaced_photos()
    kept = [default_storage.exists(each.name) for each in (shown, replaced, stored_again)]
    assert kept == [True, False, True]


def test_a_photo_that_was_cut_short_is_stored_again():
    photo = Rendition(b"a whole photo")
    file = Path(default_storage.path(photo.store()))
    file.write_bytes(b"a who")
    assert (photo.store(), file.read_bytes()) == (photo.name, photo.content)


def test_the_admins_log_forgets_old_edits(admin_user):
    for age in (ADMIN_LOG_KEPT - timedelta(days=1), ADMIN_LOG_KEPT + timedelta(days=1)):
        LogEntry.objects.create(
            user=admin_user, action_flag=CHANGE, action_time=timezone.now() - age
        )
    forget_old_edits()
    assert LogEntry.objects.get().action_time > timezone.now() - ADMIN_LOG_KEPT


def test_a_household_keeps_its_latest_stock_corrections(household, monkeypatch):
    monkeypatch.setattr(feedback, "MAX_STOCK_CORRECTIONS", 2)
    milk = factories.product()
    for day in (1, 2, 3):
        feedback.set_still_have(household, milk, date(2027, 1, day), has=True)
    assert sorted(each.day.day for each in household.stock_corrections.all()) == [2, 3]


def test_a_household_keeps_its_latest_trees(grocery, monkeypatch):
    monkeypatch.setattr(store, "MAX_TREES", 1)
    trees = StoredTree.objects.filter(fit=grocery.cook.household_id)
    first = trees.get()
    record_evidence([first.fit_id])
    tasks.refit_household(first.fit_id)
    assert trees.get().pk > first.pk


def test_the_book_drops_long_ended_offers_unless_a_was_price_needs_them():
    milk, now = factories.product(price=100), timezone.now()

    def offer(first_day, last_day, **terms):
        return factories.promotion(products=[milk], first_day=first_day, last_day=last_day, **terms)

    long_gone = offer(date(2020, 2, 1), date(2020, 2, 7), percent=50)
    multibuy = offer(date(2021, 2, 1), date(2021, 2, 20), kind="n_for_m", buy=3, pay=2)
    sale_before = offer(date(2021, 2, 1), date(2021, 2, 20), percent=5)
    evergreen = offer(date(2021, 3, 1), None, percent=10)
    assert current_book().campaigns.keys() >= {long_gone.pk, multibuy.pk}

    just_ended = offer(None, now.date() - timedelta(days=2), percent=1, code="OLD", created_at=now)
    assert current_book().campaigns.keys() == {sale_before.pk, evergreen.pk, just_ended.pk}
    assert Till(now).line(milk, 1).was == 95


def test_a_wiped_sale_is_forgotten_unless_a_was_price_still_needs_it():
    milk, now = factories.product(price=100), timezone.now()
    factories.promotion(products=[milk], first_day=date(2021, 3, 1), percent=10)
    for year, percent in ((2020, 50), (2021, 5)):
        sale = {"kind": "percent_off", "percent": percent, "amount": 0, "promotion": year}
        ended = now.replace(year=year, month=2, day=20)
        PastCut.objects.create(**sale, products=[milk.pk], categories=[], brands=[], ended_at=ended)
    keep_wiped({}, {}, now)
    assert PastCut.objects.get().promotion == 2021
    assert Till(now).line(milk, 1).was == 95


def test_a_request_leaves_no_ranking_for_the_collector(grocery, client, monkeypatch):
    factories.promotion(products=[grocery["Cat food"]], percent=10)
    client.force_login(grocery.cook)
    made, rank = [], board.rank
    monkeypatch.setattr(board, "rank", lambda *args: made.append(rank(*args)) or made[-1])
    for path in ("/", "/api/v1/offers/"):
        answer = client.get(path)  # which keeps its request alive
        scores = weakref.ref(made.pop().scores)
        assert (answer.status_code, scores()) == (200, None)


def test_a_page_that_is_seldom_asked_for_keeps_no_old_catalogue_alive(grocery, client):
    client.force_login(grocery.cook)
    for path in ("/", "/aisles/?sort=price", "/offers/", "/search/?q=milk"):
        client.get(path)
    catalogue = current_catalogue()
    old = [*map(weakref.ref, (catalogue, catalogue.index(Natures), catalogue.index(Facets)))]
    del catalogue
    factories.edit(grocery["Whole milk"], name="Full milk")
    client.get("/")
    gc.collect()
    assert [each() for each in old] == [None] * 3


def test_what_is_too_long_for_a_word_is_not_remembered():
    before = text._stem.cache_info()
    assert text.stems("tomatoes" * 30, "english") == ("tomatoes" * 30,)
    assert text._stem.cache_info() == before

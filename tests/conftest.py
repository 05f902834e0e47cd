import gc

import pytest
from celery import Task
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from recommender.results.buffer import Batch, buffer
from shop.catalogue.snapshot import forget_catalogue
from tests import factories
from tests.grocery import stock_and_fit

pytest_plugins = ["tests.services"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.register_profile("long", max_examples=5000, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """The browser's tests go last: once its event loop runs, Django refuses to use the ORM."""
    result = yield
    items.sort(key=lambda item: "browser" in item.fixturenames)
    return result


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported


@pytest.fixture(autouse=True)
def _clean_process(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    forget_catalogue()


@pytest.fixture(autouse=True)
def _results_wait(monkeypatch):
    """No thread writes them: a test that wants them calls `buffer.flush`."""
    monkeypatch.setattr(buffer, "_waiting", Batch())
    monkeypatch.setattr(buffer, "schedule_flush", lambda: None)


@pytest.fixture(autouse=True)
def _nudges_are_waited_for(monkeypatch):
    monkeypatch.setattr("shop.core.background.PATIENCE_SECONDS", None)


@pytest.fixture
def no_broker(monkeypatch):
    """For tests whose threads commit."""
    monkeypatch.setattr(Task, "apply_async", lambda *args, **kwargs: None)


@pytest.fixture
def user(db):
    return factories.user()


@pytest.fixture
def household(user):
    return user.household


@pytest.fixture
def shopper(client, user):
    """A browser that is signed in as `user`."""
    client.force_login(user)
    return client


@pytest.fixture
def guest_api(db):
    return APIClient()


@pytest.fixture
def api(user):
    """A REST client that is signed in as `user`."""
    return factories.api_client(user)


@pytest.fixture
def admin_user(db):
    return factories.user(is_staff=True, is_superuser=True)


@pytest.fixture
def grocery(db):
    return stock_and_fit()

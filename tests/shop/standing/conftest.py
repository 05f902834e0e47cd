import pytest
from django.utils import timezone

from tests import factories
from tests.shop.standing import weeks


@pytest.fixture
def pattern(db):
    factories.shop(time_zone="Europe/Berlin")
    return factories.slot_pattern(weekdays=[3, 4])


@pytest.fixture
def milk(pattern):
    return factories.product("Milk", 100, stock=100)


@pytest.fixture
def standing(household, milk):
    """Two of milk, every Thursday."""
    return weeks.start(household, {milk: 2})


@pytest.fixture
def set_clock(monkeypatch):
    return lambda now: monkeypatch.setattr(timezone, "now", lambda: now)

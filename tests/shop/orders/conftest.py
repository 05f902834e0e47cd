import pytest

from tests import factories


@pytest.fixture
def milk(db):
    return factories.product("Milk", 100, stock=10)


@pytest.fixture
def bread(db):
    return factories.product("Bread", 250)


@pytest.fixture
def order(household, milk):
    """Three of milk."""
    return factories.order(household, {milk: 3})

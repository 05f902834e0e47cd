import pytest

from recommender.household import fit_shop
from tests.recommender.household.orders import MONDAY, SETTINGS, town


@pytest.fixture(scope="session")
def shop():
    return fit_shop(town(), MONDAY, SETTINGS)

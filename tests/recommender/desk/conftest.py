import pytest

from tests import factories


@pytest.fixture
def clerk(db):
    return factories.staff("Promotions")


@pytest.fixture
def desk(client, clerk):
    """A browser that is signed in with the Promotions role."""
    client.force_login(clerk)
    return client


@pytest.fixture
def desk_api(clerk):
    return factories.api_client(clerk)

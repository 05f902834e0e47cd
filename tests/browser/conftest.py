import pytest
from playwright.sync_api import expect

from tests.services import temporary_larder

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def demo():
    """The demo shop as `larder up --demo` runs it: web, workers, beat and database."""
    with temporary_larder() as larder:
        yield larder.up("--demo")


@pytest.fixture
def shop(demo):
    """The one that pages are opened in. A module may put another in its place."""
    return demo


@pytest.fixture
def browser_context_args(browser_context_args, shop):
    return browser_context_args | {"base_url": shop.url, "viewport": {"width": 1440, "height": 900}}


@pytest.fixture
def page(page):
    """Any error in the browser's console fails the test."""
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    yield page
    assert errors == []

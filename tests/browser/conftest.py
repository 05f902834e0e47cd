"""The browser's tests drive a running shop, each at both widths unless it is marked `wide_only`.

The demo is built once for the whole run. To skip the build, aim the tests at one that is running:

    LARDER_TEST_URL=http://127.0.0.1:8000 LARDER_TEST_HOME=ITS_DATA_FOLDER pytest tests/browser

Tests share a demo, so each signs up its own household or empties the cart of a sample one.
"""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from config.home import Home
from tests.services import Larder, copy_home, temporary_larder

SCREENS = {
    "wide": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True},
}

expect.set_options(timeout=20_000)


class RunningDemo(Larder):
    def __init__(self, folder, url, home):
        super().__init__(folder)
        self.url, self.home = url.rstrip("/"), home

    @property
    def admin_password(self):
        return Home(self.home).admin_password.read_text()


@pytest.fixture(scope="session")
def demo(request, tmp_path_factory):
    """The demo shop as `larder up --demo` runs it: web, workers, beat and database."""
    if url := os.environ.get("LARDER_TEST_URL"):
        yield RunningDemo(tmp_path_factory.getbasetemp(), url, Path(os.environ["LARDER_TEST_HOME"]))
        return
    with temporary_larder() as larder:
        copy_home(request.getfixturevalue("demo_home"), larder.home)
        yield larder.up("--demo")


@pytest.fixture
def shop(demo):
    """The one that pages are opened in. A module may put another in its place."""
    return demo


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def browser_context_args(browser_context_args, shop, screen):
    return browser_context_args | {"base_url": shop.url} | SCREENS[screen]


@pytest.fixture
def expected_errors():
    """A test that makes a request fail adds a part of what the console says of it, such as 404."""
    return []


@pytest.fixture
def new_context(new_context, expected_errors):
    """Any other error in the console of any tab fails the test."""
    errors = []

    def watched(**options):
        context = new_context(**options)
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
        return context

    yield watched
    assert [error for error in errors if not any(part in error for part in expected_errors)] == []

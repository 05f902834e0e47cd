"""Take the README's screenshot from a running demo: `python scripts/screenshots.py URL`."""

import argparse
import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

TARGET = Path(__file__).parent.parent / "docs" / "images" / "week.png"
HOUSEHOLD = "Fresh cooks"
# Positions in its week: together they reach the minimum order.
IN_THE_CART = (8, 4, 0)


def empty_cart(page: Page) -> None:
    """The sample households keep their carts from one visitor to the next."""
    headers = {"X-CSRFToken": page.locator("#change [name=csrfmiddlewaretoken]").input_value()}
    for button in page.locator("#cart [value^='less:']").all():
        change = button.evaluate("button => button.value").replace("less", "remove")
        page.request.post("/cart/change/", form={"change": change}, headers=headers)
    page.reload()


def photograph_week(page: Page) -> bytes:
    page.goto("/")
    page.get_by_role("button", name=HOUSEHOLD).click()
    expect(page.get_by_role("heading", name="Your week")).to_be_visible()
    empty_cart(page)
    for count, position in enumerate(IN_THE_CART, start=1):
        page.locator("#week .tile").nth(position).locator(".add").dispatch_event("click")
        expect(page.locator("#cart .lines li")).to_have_count(count)
    page.mouse.move(0, 0)
    return page.screenshot()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the address that `larder up --demo` printed")
    url = parser.parse_args().url
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
        Image.open(io.BytesIO(photograph_week(page))).save(TARGET, optimize=True)


if __name__ == "__main__":
    main()

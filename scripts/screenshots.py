"""Take the manual's screenshots from a running demo: `python scripts/screenshots.py URL [NAME]`.

To add one, write a function that brings a new browser to the scene, and give it a row in SHOTS.
"""

import argparse
import io
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Browser, FilePayload, Page, ViewportSize, expect, sync_playwright

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WIDE = ViewportSize(width=1440, height=900)
LAPTOP = ViewportSize(width=1280, height=800)
STRIP = ViewportSize(width=1280, height=480)
PHONE = ViewportSize(width=390, height=844)
LIST = "milk\n2 avocados\nspagetti\n500 g ground beef\nbannanas"
PRICE_LIST = """Item code,Product name,Price,Qty,Cost
J-1,Strawberry jam,3.20,24,1.90
J-2,Orange marmalade,2.90,18,1.60
"""


class Shot(NamedTuple):
    stage: Callable[[Page], object]
    screen: ViewportSize = WIDE
    as_admin: bool = False


def week(page: Page) -> None:
    page.goto("/")
    page.get_by_role("button", name="Fresh cooks").click()
    expect(page.get_by_role("heading", name="Your week")).to_be_visible()
    # The sample households keep their carts from one visitor to the next.
    page.goto("/cart/")
    if page.locator("#cart .lines").count():
        page.get_by_text("Empty the cart").click()
        page.get_by_role("button", name="Yes, remove everything").click()
        expect(page.locator("#cart .empty")).to_be_visible()
    page.goto("/")
    # Together these reach the minimum order.
    for count, position in enumerate((8, 4, 0), start=1):
        page.locator("#week .tile").nth(position).locator(".add").dispatch_event("click")
        expect(page.locator("#cart .lines li")).to_have_count(count)


def pasted_list(page: Page) -> None:
    week(page)
    page.get_by_label("Search, or paste your whole list").fill(LIST)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your list")).to_be_visible()


def sheet(page: Page) -> None:
    week(page)
    page.get_by_role("button", name="Cart and offers").click()


def checkout(page: Page) -> None:
    week(page)
    page.goto("/checkout/")


def import_preview(page: Page) -> None:
    page.goto("/admin/files/")
    upload = FilePayload(name="prices.csv", mimeType="text/csv", buffer=PRICE_LIST.encode())
    page.locator("[name=file]").set_input_files(upload)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("heading", name="Ready to import")).to_be_visible(timeout=60_000)


def desk(page: Page) -> None:
    page.get_by_role("link", name="New promotion").click()
    page.get_by_role("radio", name="3 for 2").click()
    page.get_by_label("Find products").press_sequentially("yogurt")
    page.locator("#found").get_by_role("checkbox", name="Category").first.click()
    expect(page.locator("#reach")).to_contain_text(re.compile(r"of \d+ house"), timeout=60_000)


# By the name of the image.
SHOTS = {
    "week": Shot(week),
    "shopper-list": Shot(pasted_list, PHONE),
    "shopper-cart": Shot(sheet, PHONE),
    "shopper-checkout": Shot(checkout),
    "admin-overview": Shot(lambda page: page.reload(), STRIP, as_admin=True),
    "admin-import": Shot(import_preview, LAPTOP, as_admin=True),
    "admin-promotion": Shot(desk, LAPTOP, as_admin=True),
}


def sign_in_as_admin(page: Page, password: str) -> None:
    page.goto("/admin/")
    page.locator("[name=login]").fill("admin@localhost")
    page.locator("[name=password]").fill(password)
    page.keyboard.press("Enter")
    page.wait_for_url("/admin/")


def take(browser: Browser, shot: Shot, url: str, password: str) -> Image.Image:
    with browser.new_context(base_url=url, viewport=shot.screen) as context:
        page = context.new_page()
        if shot.as_admin:
            sign_in_as_admin(page, password)
        shot.stage(page)
        page.wait_for_load_state()
        page.mouse.move(0, 0)
        return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the address that `larder up --demo` printed")
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(SHOTS)}")
    parser.add_argument("--password", default="", help="the admin's, for shots of the admin")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in options.names or SHOTS:
            image = take(browser, SHOTS[name], options.url, options.password)
            image.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()

"""Shopping and checkout by keyboard alone, and without a script."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import phone_only
from tests.browser.shopping import PASTA, SEARCH_BOX, become, cart, expect_order_page, slot

# What has focus shows an outline, and no bar or sheet lies over all of it.
FOCUS_SHOWS = """() => {
    const focused = document.activeElement;
    if (focused === document.body) return "";
    const shown = focused.closest(".days label") ?? focused;
    const { left, right, top, bottom } = shown.getClientRects()[0];
    const points = [0.2, 0.5, 0.8].map((part) =>
        document.elementFromPoint(left + (right - left) * part, top + (bottom - top) * part));
    const isSeen = points.some((element) => shown.contains(element));
    return isSeen && getComputedStyle(shown).outlineStyle !== "none" ? "" : focused.outerHTML;
}"""


def tab_to(page, target, key="Tab"):
    element = target.element_handle()
    for _ in range(80):
        page.keyboard.press(key)
        assert page.evaluate(FOCUS_SHOWS) == ""
        if element.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"{key} does not reach {target}")


def enter(page, target):
    tab_to(page, target)
    page.keyboard.press("Enter")


def test_from_search_to_order_by_keyboard(page):
    become(page, "Pet lovers")
    page.goto("/")
    tab_to(page, page.get_by_label(SEARCH_BOX))
    page.keyboard.type("ground coffee\n")
    page.wait_for_url("/search/?q=ground+coffee")
    enter(page, page.get_by_role("link", name="Skip to the content"))
    enter(page, slot(page, 5).get_by_role("button"))
    for count, key in enumerate(["Enter", "Space", "Enter", "Enter", "Enter"], start=1):
        expect(slot(page, 5).locator("b")).to_have_text(str(count))
        expect(slot(page, 5).get_by_role("button", name="More")).to_be_focused()
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_contain_text("6 in your cart")

    tab_to(page, page.get_by_role("link", name="Skip to the cart"), "Shift+Tab")
    page.keyboard.press("Enter")
    enter(page, page.locator("#cart").get_by_role("button", name="Less"))
    expect(page.locator("#cart .stepper b")).to_have_text("5")
    expect(page.locator("#cart").get_by_role("button", name="Less")).to_be_focused()
    enter(page, page.get_by_role("link", name="Checkout"))

    page.wait_for_url("/checkout/")
    tab_to(page, page.locator("[name=slot]:checked"))
    booking = page.locator(".booking").inner_text()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".booking")).not_to_have_text(booking, use_inner_text=True)
    enter(page, page.get_by_role("button", name="Place order"))
    expect_order_page(page)


@phone_only
def test_the_sheet_opens_and_closes_by_keyboard_and_never_hides_the_focus(page):
    page.goto(PASTA)
    handle = page.get_by_role("button", name="Cart and offers")
    handle.press("Space")
    page.keyboard.press("Tab")
    expect(page.locator("#cart a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(handle).to_be_focused()
    expect(page.locator("#cart")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#cart")).to_be_visible()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#cart")).to_be_hidden()
    assert page.evaluate(FOCUS_SHOWS) == ""


def test_focus_moves_to_the_next_name_when_a_line_of_a_long_cart_goes(page):
    become(page, "Quick and easy")
    page.goto("/")
    page.get_by_role("button", name="Add all").click()
    page.get_by_role("link", name="Check out").wait_for()
    page.goto("/cart/")
    lines = page.locator("#cart .lines li")
    following = lines.nth(11).get_by_role("link").inner_text()
    enter(page, lines.nth(10).get_by_role("button", name="Remove"))
    expect(page.locator("#cart").get_by_role("link", name=following, exact=True)).to_be_focused()


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_from_a_list_to_an_order_without_a_script(page, screen):
    become(page, "Pet lovers")
    page.goto(PASTA)
    slot(page, 15).get_by_role("button").click()
    slot(page, 15).get_by_role("button", name="More").click()
    expect(slot(page, 15).locator("b")).to_have_text("2")
    assert page.url.endswith(f"{PASTA}#p{slot(page, 15).get_attribute('data-slot')}")

    page.get_by_label(SEARCH_BOX).fill("4 x ground coffee\n3 x butter")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("button", name="Add to cart").click()
    page.wait_for_url("/cart/")
    assert sorted(cart(page).values()) == [2, 3, 4]
    page.goto("/")
    if screen == "phone":
        page.get_by_role("link", name="Cart and offers").click()
    page.get_by_role("link", name="Checkout").click()

    # With no script to update the total, a slot with another fee is confirmed once more.
    page.locator(".slots:not([open]) summary").click()
    page.locator(".slots[open] [name=slot]:enabled").last.check()
    page.get_by_role("button", name="Place order").click()
    expect(page.locator("main [role=alert]")).to_contain_text("The total is now")
    page.get_by_role("button", name="Place order").click()
    expect_order_page(page)
    expect(page.get_by_text("Thank you.")).to_be_visible()

"""Every page that shopping leads through meets WCAG 2.2 AA, at both widths, in light and dark."""

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, phone_only
from tests.browser.shopping import SEARCH_BOX, become, expect_order_page, fill_cart


def visit(page, *urls):
    for url in urls:
        page.goto(url)
        assert_accessible(page)


def follow(page, role, name, heading):
    page.locator("main").get_by_role(role, name=name).first.click()
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    assert_accessible(page)


def test_a_guests_pages(page, expected_errors):
    expected_errors.append("404")
    visit(page, "/nothing/", "/cart/", "/list/", "/search/?q=xyzzy", "/offers/", "/a-z/")
    page.goto("/aisles/category:fruit/")
    page.get_by_text("Filter and sort").click()
    assert_accessible(page)
    page.goto("/")
    page.get_by_label(SEARCH_BOX).fill("spag")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    assert_accessible(page)


def test_a_households_shopping_pages(page, screen):
    become(page, "Fresh cooks")
    fill_cart(page)
    visit(page, "/search/?q=milk,+spagetti,+purple+cheese,+xyzzy", "/list/choices/", "/learned/")
    visit(page, "/cart/", "/", "/search/?q=milk")
    follow(page, "link", "milk", "Similar products")
    if screen == "phone":
        page.get_by_role("button", name="Cart and offers").click()
        assert_accessible(page)


def test_the_pages_of_an_order_and_of_a_standing_order(page):
    become(page, "Pet lovers")
    fill_cart(page)
    visit(page, "/checkout/")
    page.get_by_role("button", name="Place order").click()
    expect_order_page(page)
    assert_accessible(page)
    order = page.url
    page.get_by_role("link", name="Change order").click()
    page.locator(".quantities input").first.fill("5")
    follow(page, "button", "Review changes", "After your changes")
    visit(page, f"{order}cancel/", "/orders/", "/standing-order/")

    follow(page, "link", "Start from my last order", "Start a standing order")
    page.locator("[name=slot][value^=delivery]:enabled").last.check()
    follow(page, "button", "Start standing order", "Coming up")
    follow(page, "link", "End standing order", "End your standing order?")
    page.get_by_role("button", name="Yes, end it").click()
    page.wait_for_url("/orders/")


@phone_only
def test_the_narrowest_phone_shows_all_of_a_long_shop_name(page):
    become(page, "Fresh cooks")
    page.set_viewport_size({"width": 320, "height": 568})
    for url in ("/", "/orders/"):
        page.goto(url)
        name = page.locator(".logo span")
        name.evaluate("name => (name.textContent = 'The Neighbourhood Wholefoods Co-operative')")
        expect(name).to_be_in_viewport(ratio=1)
        assert name.evaluate("name => name.scrollHeight <= name.parentElement.clientHeight")
        assert page.evaluate("document.documentElement.scrollWidth") == 320

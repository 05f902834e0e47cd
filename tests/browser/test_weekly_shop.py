import re

from playwright.sync_api import expect

from config.waiting import wait_until
from tests.browser.checks import phone_only, wide_only

PASSWORD = "a long test password"


def offer_names(page):
    return page.locator("#offers .tile a").all_inner_texts()


def aisle_names(page):
    return [text.split("\n")[-1] for text in page.locator(".aisles > a").all_inner_texts()]


@wide_only
def test_an_order_teaches_the_shop_through_the_real_worker(page, demo):
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill("cats@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign Up").click()
    page.goto("/account/")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Email").fill("cats@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign In").click()
    expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
    strangers_offers, strangers_aisles = offer_names(page), aisle_names(page)

    box = page.get_by_label("Search, or paste your whole list")
    box.fill("- 3 x dry cat food\n- cat liter\n- milk\n- spagetti\n- xyzzy")
    box.press("Enter")
    expect(page.get_by_text("We found 4 of 5.")).to_be_visible()
    page.get_by_role("button", name="Add to cart").click()
    expect(page.locator("#cart .lines li")).to_have_count(4)

    page.locator(".aisles").get_by_role("link", name="Pets").click()
    while not page.locator("main .add").count():
        page.locator(".doors a").first.click()
        page.wait_for_load_state()
    page.locator("main .add").first.click()
    expect(page.locator("#cart .lines li")).to_have_count(5)
    assert len(set(offer_names(page)) - set(strangers_offers)) >= 2

    page.get_by_role("link", name="Checkout").click()
    for label, text in {"Name": "Flat 2", "Street": "1 Test Row", "Town": "Testing"}.items():
        page.get_by_label(label).fill(text)
    page.get_by_label("Postcode").fill("12345")
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(r"Order L\d+"))

    assert wait_until(lambda: not page.request.get("/api/v1/forecast/").json()["catching_up"], 60)
    page.goto("/")
    expect(page.get_by_role("heading", name="Your week")).to_be_visible()
    # After one order, which of its products make the week is a close call.
    remembered = page.locator("#week .tile").filter(has_text="You bought this")
    expect(
        remembered.filter(has_text=re.compile("cat food|litter|Spaghetti")).first
    ).to_be_visible()
    assert aisle_names(page).index("Pets") < strangers_aisles.index("Pets")
    assert wait_until(
        lambda: any("is confirmed" in mail.read_text() for mail in demo.home.glob("mail/*")), 60
    )


@wide_only
def test_sample_households_each_see_their_own_week_and_aisles(page):
    seen = set()
    for title in ("Young family", "Fresh cooks", "Quick and easy", "Pet lovers"):
        page.goto("/")
        page.get_by_role("button", name=title).click()
        expect(page.get_by_role("button", name=title)).to_have_attribute("aria-current", "true")
        week = tuple(page.locator("#week .tile a").all_inner_texts())
        assert week
        seen |= {week, tuple(aisle_names(page))}
    assert len(seen) == 8


@phone_only
def test_on_a_phone_the_cart_is_a_sheet(page):
    page.goto("/")
    page.locator("main .add").first.click()
    expect(page.locator("#cart-handle .count")).to_have_text("1")
    expect(page.locator("#cart")).to_be_hidden()
    page.locator(".sheet-handle").click()
    expect(page.get_by_role("link", name="Checkout")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

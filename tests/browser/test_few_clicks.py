"""A returning shopper's whole week in eight actions at most, as the browser itself counts them."""

import pytest
from playwright.sync_api import expect

from tests.browser.shopping import SEARCH_BOX, become, cart, expect_order_page, open_orders

# Every click, tap, key press and paste, through all the pages of a tab.
COUNT_ACTIONS = """
sessionStorage.actions ??= "";
for (const type of ["pointerdown", "keydown", "beforeinput"]) {
    addEventListener(type, () => (sessionStorage.actions += "|"), true);
}
"""
THIRTY = """milk, 12 eggs, butter, cheese, yogurt, white bread, bagels, bananas, apples,
strawberries, 2 avocados, carrots, onions, potatoes, broccoli, lettuce, tomatoes, ground beef,
chicken breast, bacon, spaghetti, pasta sauce, rice, cereal, peanut butter, coffee, orange juice,
ice cream, paper towels, toothpaste"""


@pytest.fixture
def press(page, screen):
    page.add_init_script(COUNT_ACTIONS)
    return lambda target: target.tap() if screen == "phone" else target.click()


def check_out(page, press):
    """Gives the number of products ordered, and of actions since the front page."""
    press(page.get_by_role("link", name="Check out"))
    expect(page.get_by_role("heading", name="Checkout")).to_be_visible()
    products = len(cart(page))
    for age in page.locator("[name=age_confirmed]").all():
        press(age)
    press(page.get_by_role("button", name="Place order"))
    expect_order_page(page)
    assert (len(open_orders(page)), cart(page)) == (1, {})
    expect(page.locator(".receipt li")).to_have_count(products)
    return products, len(page.evaluate("sessionStorage.actions"))


def test_a_pasted_list_of_thirty_is_ordered_in_six_actions(page, press):
    become(page, "Fresh cooks")
    page.goto("/")
    press(page.get_by_label(SEARCH_BOX))
    page.keyboard.insert_text("\n".join(entry.strip() for entry in THIRTY.split(",")))
    page.keyboard.press("Enter")
    expect(page.get_by_text("We found 30 of 30.")).to_be_visible()
    press(page.get_by_role("button", name="Add to cart").first)
    assert check_out(page, press) == (30, 6)


def test_your_week_is_ordered_in_four_actions_at_most(page, press, screen):
    become(page, "Quick and easy" if screen == "wide" else "Young family")
    page.goto("/")
    add_all = page.get_by_role("button", name="Add all")
    suggested = int(add_all.inner_text().split()[-1])
    press(add_all)
    products, actions = check_out(page, press)
    assert products == suggested >= 5
    assert 3 <= actions <= 4  # one more if something needs the shopper's age

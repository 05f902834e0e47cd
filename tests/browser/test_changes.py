"""Fast taps, two tabs, a bad connection and an old page never lose or double a change unnoticed."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, wide_only
from tests.browser.shopping import (
    PASTA,
    SEARCH_BOX,
    become,
    cart,
    expect_order_page,
    fill_cart,
    open_orders,
    post,
    slot,
)

CHANGE = "**/cart/change/"
OFFLINE = "your latest changes are not saved yet"


class SlowLine:
    """Holds requests back until it is opened."""

    def __init__(self, page, url):
        self.held, self.is_open = [], False
        page.route(
            url, lambda route: route.continue_() if self.is_open else self.held.append(route)
        )

    def open(self):
        self.is_open = True
        for route in self.held:
            route.continue_()


def lose_one_answer(page, url):
    """The shop does what is asked, and the browser never hears of it."""

    def lose(route):
        route.fetch(max_redirects=0)
        route.abort()

    page.route(url, lose, times=1)


def quantity(page, position=0):
    return slot(page, position).locator("b")


def add(page, position=0):
    slot(page, position).get_by_role("button").last.click()


@pytest.fixture
def failing(expected_errors):
    expected_errors.append("Failed to load resource")


def test_taps_that_outrun_the_shop_all_count_and_leaving_waits_for_them(page):
    page.goto(PASTA)
    line = SlowLine(page, CHANGE)
    for position in (0, 0, 1, 0):
        add(page, position)
    page.get_by_role("link", name="Offers", exact=True).click()
    assert page.url.endswith(PASTA)
    line.open()
    page.wait_for_url("/offers/")
    assert list(cart(page).values()) == [3, 1]


@wide_only
def test_a_click_counts_though_an_answer_comes_between_press_and_release(page):
    page.goto(PASTA)
    add(page)
    expect(quantity(page)).to_have_text("1")
    line = SlowLine(page, CHANGE)
    add(page)
    page.mouse.down()
    with page.expect_request_finished():
        line.open()
    page.mouse.up()
    expect(quantity(page)).to_have_text("3")


def test_taps_made_offline_are_shown_as_waiting_and_then_saved(page, failing):
    page.goto(PASTA)
    page.context.set_offline(True)
    add(page)
    add(page)
    expect(page.get_by_role("alert")).to_contain_text(OFFLINE)
    expect(quantity(page)).to_have_count(0)
    assert_accessible(page)
    with page.expect_event("dialog") as leaving:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("setTimeout(() => location.assign('/'))")
    assert leaving.value.type == "beforeunload"
    page.context.set_offline(False)
    expect(quantity(page)).to_have_text("2")
    expect(page.get_by_text(OFFLINE)).to_be_hidden()


@wide_only
def test_a_tap_whose_answer_is_lost_counts_once(page, failing):
    page.goto(PASTA)
    add(page)
    expect(quantity(page)).to_have_text("1")
    lose_one_answer(page, CHANGE)
    add(page)
    expect(quantity(page)).to_have_text("2")
    assert list(cart(page).values()) == [2]


@wide_only
def test_a_change_that_fails_is_reported_though_the_next_one_works(page, failing):
    page.goto(PASTA)
    page.route(CHANGE, lambda route: route.fulfill(status=500), times=1)
    page.evaluate("[...document.querySelectorAll('main .add')].slice(0, 2).forEach(b => b.click())")
    expect(quantity(page, 1)).to_have_text("1")
    expect(page.locator("#notices")).to_contain_text("That did not work.")
    expect(quantity(page, 0)).to_have_count(0)


def test_a_removed_product_can_be_brought_back(page):
    page.goto("/cart/")
    fill_cart(page)
    before = cart(page)
    page.reload()
    page.locator("#cart .remove").first.click()
    expect(page.locator("#cart .lines li")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#cart .lines li")).to_have_count(3)
    assert cart(page) == before


@wide_only
def test_add_all_a_list_and_order_again_add_once_however_often_they_are_sent(page, failing):
    become(page, "Pet lovers")
    page.goto("/")
    lines = page.locator("#week [name=line]").evaluate_all("all => all.map(each => each.value)")
    lose_one_answer(page, "**/cart/fill/")
    page.get_by_role("button", name="Add all").dblclick()
    page.get_by_role("link", name="Orders").click()
    page.wait_for_url("/orders/")
    assert {f"{pk}:{amount}" for pk, amount in cart(page).items()} == set(lines)

    become(page, "Pet lovers")
    page.goto("/search/?q=2+avocados,+3+x+spaghetti")
    lose_one_answer(page, "**/list/fill/")
    page.get_by_role("button", name="Add to cart").dblclick()
    page.get_by_role("link", name="Orders").click()
    page.wait_for_url("/orders/")
    assert sorted(cart(page).values()) == [2, 3]

    carts = []
    for _ in range(2):
        page.goto("/orders/")
        with page.expect_navigation():
            page.get_by_role("button", name="Order again").last.dblclick()
        carts.append(cart(page))
    assert carts[0] == carts[1]
    assert len(carts[0]) > 2


@wide_only
def test_two_tabs_show_each_others_changes(page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(PASTA)
    add(page)
    expect(quantity(other)).to_have_text("1")
    add(other)
    expect(quantity(page)).to_have_text("2")
    expect(page.locator("#cart .lines li")).to_have_count(1)


@wide_only
def test_a_page_that_missed_a_change_overwrites_nothing_and_says_so(page):
    page.goto(PASTA)
    page.route("**/cart/now/", lambda route: route.fulfill(status=204))
    for position in (0, 1):
        post(
            page,
            "/cart/change/",
            change=f"more:{slot(page, position).get_attribute('data-slot')}:4",
        )
    add(page)
    expect(quantity(page, 0)).to_have_text("5")
    expect(quantity(page, 1)).to_have_text("4")
    expect(page.locator("#notices")).to_contain_text("also changed somewhere else")


def test_the_back_button_shows_the_cart_as_it_is(page):
    page.goto(PASTA)
    page.locator("main .tile a").first.click()
    page.locator(".product .add").click()
    expect(page.locator(".product .stepper b")).to_have_text("1")
    page.go_back()
    expect(quantity(page)).to_have_text("1")


@wide_only
def test_a_page_works_on_after_signing_in_elsewhere_and_stops_when_the_session_ends(page, failing):
    page.goto(PASTA)
    become(page, "Pet lovers")  # which changes the token against forged requests
    add(page)
    expect(quantity(page)).to_have_text("1")

    page.reload()
    page.context.clear_cookies(name="sessionid")
    add(page)
    expect(page.get_by_role("alert")).to_contain_text("You have been signed out")
    expect(quantity(page)).to_have_text("1")
    assert cart(page) == {}


@wide_only
def test_a_pasted_list_survives_a_changed_token_and_an_old_checkout_orders_nothing(page, failing):
    page.goto("/")
    become(page, "Pet lovers")
    page.get_by_label(SEARCH_BOX).fill("milk\nbananas")
    page.keyboard.press("Enter")
    expect(page.get_by_text("We found 2 of 2.")).to_be_visible()

    fill_cart(page)
    page.goto("/checkout/")
    become(page, "Fresh cooks")
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_role("heading", name="That page was out of date")).to_be_visible()
    assert_accessible(page)
    assert open_orders(page) == []


def test_a_checkout_orders_only_what_it_showed_and_only_once(page, failing):
    become(page, "Pet lovers")
    fill_cart(page)
    page.goto("/checkout/")
    post(page, "/cart/change/", change=f"more:{next(iter(cart(page)))}")
    page.get_by_role("button", name="Place order").click()
    expect(page.locator("main [role=alert]")).to_contain_text("Your cart has changed.")
    assert open_orders(page) == []

    other = page.context.new_page()
    other.goto("/checkout/")
    lose_one_answer(page, "**/checkout/")
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Place order").dblclick(no_wait_after=True)
    other.get_by_role("button", name="Place order").click()
    expect_order_page(other)
    expect(other.locator("#notices")).to_contain_text("Nothing was ordered twice.")
    assert len(open_orders(other)) == 1

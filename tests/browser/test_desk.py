"""The promotions desk: a 3-for-2 from the admin's front page, paused, and seen on its first day."""

import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible

LIST = "/admin/promotions/promotion/"
COUNT_CLICKS = "addEventListener('pointerdown', () => window.countClick(), true)"


@pytest.fixture
def desk(page, shop, screen):
    if screen == "phone":  # the admin settles its theme as a page loads, so each width takes one
        page.context.add_init_script("""localStorage.setItem("adminTheme", '"dark"')""")
    page.goto("/admin/")
    page.locator("[name=login]").fill("admin@localhost")
    page.locator("[name=password]").fill(shop.admin_password)
    page.locator("[name=password]").press("Enter")
    page.wait_for_url("**/admin/")
    return page


def test_a_three_for_two_takes_five_clicks_and_can_be_paused_previewed_and_ended(desk):
    page, clicks, loads = desk, [], []
    page.expose_function("countClick", lambda: clicks.append(1))
    page.add_init_script(COUNT_CLICKS)
    page.evaluate(COUNT_CLICKS)
    page.on("domcontentloaded", lambda: loads.append(page.url))

    page.get_by_role("link", name="New promotion").click()
    page.get_by_role("radio", name="3 for 2").click()
    expect(page.get_by_label("Pay for")).to_have_value("2")
    expect(page.locator("[name=percent]")).to_be_hidden()
    page.get_by_label("Find products").click()
    page.keyboard.insert_text("yogurt")
    page.locator("#found").get_by_role("checkbox", name="Category").first.click()
    expect(page.frame_locator("#preview iframe").locator(".badges")).to_contain_text("3 for 2")
    expect(page.get_by_role("row", name="This promotion")).to_contain_text("\N{MINUS SIGN}$")
    expect(page.locator("#reach")).to_contain_text(re.compile(r"of \d+ households"))
    expect(page.get_by_label("Name")).to_have_attribute("placeholder", re.compile(": 3 for 2"))
    assert_accessible(page)
    # Neither is needed. They keep it from today's shoppers, and tell it from any other.
    first_day, name = datetime.now(UTC).date() + timedelta(days=400), f"Yogurt {uuid4().hex[:6]}"
    page.get_by_label("First day").fill(first_day.isoformat())
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Save", exact=True).click()
    row = page.locator("#result_list tr", has_text=name)
    expect(row).to_contain_text("Scheduled")
    page.wait_for_load_state()
    assert (len(clicks), len(loads)) == (5, 2)

    row.get_by_role("button", name="Pause").click()
    expect(row).to_contain_text("Paused")
    row.get_by_role("button", name="Resume").click()
    expect(row).to_contain_text("Scheduled")
    page.goto(f"{LIST}?q={name}")
    row.get_by_role("checkbox").check()
    assert_accessible(page)

    page.get_by_label("See the shop on").fill(first_day.isoformat())
    page.get_by_role("button", name="Preview").click()
    yogurt = page.locator("main .tile", has_text=re.compile("yogurt|pudding", re.IGNORECASE))
    expect(yogurt.first).to_contain_text("3 for 2")
    assert_accessible(page)
    page.get_by_role("button", name="Leave the preview").click()
    expect(page.get_by_role("form", name="Preview")).to_have_count(0)

    page.goto(f"{LIST}?q={name}")
    page.get_by_role("link", name=name).click()
    page.get_by_role("link", name="History").click()
    expect(page.locator(".desk-changes h2")).to_have_text(["Resumed", "Paused", "Created"])
    assert_accessible(page)
    page.get_by_role("button", name="End now").click()
    page.get_by_role("button", name="Yes, end now").click()
    expect(row).to_contain_text("Ended")

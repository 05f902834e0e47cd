import re

from playwright.sync_api import expect

from config.waiting import wait_until
from tests.browser.checks import assert_accessible
from tests.browser.shopping import become, expect_order_page, fill_cart


def test_an_offer_is_followed_from_its_tile_to_the_results(page, new_context, shop):
    staff = new_context().new_page()
    staff.goto("/accounts/login/?next=/admin/results/trial/")
    staff.get_by_label("Email").fill("admin@localhost")
    staff.get_by_label("Password").fill(shop.admin_password)
    staff.get_by_label("Password").press("Enter")
    staff.get_by_role("button", name="Start the trial").click()
    expect(staff.get_by_role("heading", name="Too early to tell")).to_be_visible()
    assert_accessible(staff)

    become(page, "Quick and easy")
    offers = page.request.get("/api/v1/offers/").json()["results"]
    offer = next(each for each in offers if re.fullmatch(r"\S+ off", each["terms"]))
    results = f"/api/v1/staff/results/{offer['promotion']}/"
    bought = staff.request.get(results).json()["total"]["bought"]
    page.goto("/offers/")
    tile = page.locator("main .tile", has=page.locator(f"#offer-{offer['promotion']}"))
    tile.locator(".add").click()
    expect(page.locator("#cart .lines li")).to_have_count(1)
    fill_cart(page)
    page.goto("/checkout/")
    page.get_by_role("button", name="Place order").click()
    expect_order_page(page)

    assert wait_until(lambda: staff.request.get(results).json()["total"]["added_after_shown"], 30)
    staff.goto("/admin/results/result/?ordering=-bought")
    assert_accessible(staff)
    staff.locator(f"tbody a[href*='/result/{offer['promotion']}/']").click()
    expect(staff.get_by_role("heading", name=offer["name"])).to_be_visible()
    expect(staff.locator("figcaption", has_text="Bought").locator("b")).to_have_text(
        str(bought + 1)
    )
    assert_accessible(staff)

    staff.goto("/admin/results/trial/")
    staff.get_by_role("button", name="Stop the trial").click()
    expect(staff.get_by_role("button", name="Start the trial")).to_be_visible()
    staff.goto("/admin/status/")
    expect(staff.get_by_role("heading", name="Latest evaluation")).to_be_visible()
    assert_accessible(staff)

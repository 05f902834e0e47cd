import email
import email.policy
import json
import re
from uuid import uuid4

from playwright.sync_api import expect

from config.home import Home
from config.waiting import wait_until
from tests.browser.checks import assert_accessible

PASSWORD = "a long test password"


def mailed_link(shop, recipient, path):
    """From the mail that a shop with no mail server keeps in its data folder."""

    def links():
        for file in Home(shop.home).mail.glob("*"):
            mail = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
            if mail["To"] == recipient:
                yield from re.findall(rf"{path}\S+/", mail.get_content())

    assert wait_until(lambda: any(links()), 60)
    return next(links())


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name).click()


def sign_up(page, address):
    page.get_by_label("Email").fill(address)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign up")


def test_two_people_share_a_cart_and_one_of_them_is_forgotten(page, new_context, shop):
    host, guest = (f"{role}-{uuid4().hex[:8]}@example.com" for role in ("host", "guest"))
    page.goto("/accounts/signup/")
    assert_accessible(page)
    sign_up(page, host)
    page.goto(mailed_link(shop, host, "/accounts/confirm-email/"))
    press(page, "Confirm")
    expect(page.get_by_text("Confirmed", exact=True)).to_be_visible()
    assert_accessible(page)
    press(page, "Your household", "link")
    page.get_by_label("Their email address").fill(guest)
    press(page, "Send invitation")
    expect(page.get_by_text("Invited until")).to_be_visible()
    assert_accessible(page)

    other = new_context().new_page()
    other.goto(mailed_link(shop, guest, "/account/household/join/"))
    press(other, "Sign up", "link")
    sign_up(other, guest)
    press(other, "Join the household")
    expect(other.get_by_role("main").get_by_text(host)).to_be_visible()
    other.goto("/search/?q=bananas")
    with other.expect_response("**/cart/change/"):
        other.locator("main .add").first.click()
    page.goto("/cart/")
    expect(page.locator("main .lines li")).to_have_count(1)

    other.goto("/account/privacy/")
    press(other, "Switch personalisation off")
    expect(other.get_by_role("heading", name="Personalisation is off")).to_be_visible()
    assert_accessible(other)
    with other.expect_download() as download:
        press(other, "Download my data")
    data = json.loads(download.value.path().read_text())
    assert (data["account"][0]["email"], len(data["cart_lines"])) == (guest, 1)

    press(other, "Delete my account", "link")
    other.get_by_label("Your password").fill(PASSWORD)
    press(other, "Delete my account for good")
    expect(other.get_by_text("Your account has been deleted.")).to_be_visible()
    page.goto("/account/household/")
    expect(page.locator(".people li")).to_have_count(1)

from tests.browser.checks import assert_accessible


def test_the_front_page(page):
    page.goto("/")
    assert_accessible(page)

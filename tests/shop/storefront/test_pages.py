import pytest
from pytest_django.asserts import assertContains, assertNotContains

from shop.catalogue.services import save_category
from tests import factories

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "url", ["/", "/aisles/", "/a-z/", "/offers/", "/list/", "/search/?q=milk", "/cart/", "/healthz"]
)
def test_an_empty_shop_serves(client, url):
    assert client.get(url).status_code == 200


def test_an_empty_shop_points_its_owner_to_the_admin(client):
    assertContains(client.get("/"), "The admin shows what to do first.")


def test_the_product_page_gives_price_unit_price_and_aisles(client):
    milk = factories.product("Milk", 150, size="500 ml", aisle="Dairy > Milk", maker="Acme")
    response = client.get(milk.get_absolute_url())
    for text in ("$1.50", "$3.00/l", "Acme", "/aisles/category:dairy/category:milk/"):
        assertContains(response, text)


def test_unknown_allergens_are_never_shown_as_none(client):
    unknown, declared = factories.product(), factories.product(allergens_complete=True)
    assertContains(client.get(unknown.get_absolute_url()), "Unknown: please check the label.")
    assertNotContains(client.get(unknown.get_absolute_url()), "None declared")
    assertContains(client.get(declared.get_absolute_url()), "None declared.")


def test_a_withdrawn_product_has_no_page(client):
    assert client.get(factories.product(on_sale=False).get_absolute_url()).status_code == 404


def test_names_stay_text_on_every_page(shopper, household):
    nasty = '<b>x</b>"'
    product = factories.product(nasty, aisle=f"{nasty[:2]}i > Milk", maker=nasty, size=nasty)
    other = factories.product(nasty, aisle="Other", labels=[nasty], attributes={nasty: nasty})
    factories.promotion(products=[other], percent=5, name=nasty)
    factories.promotion("basket_percent_off", percent=5, name=nasty)
    factories.cart(household, {product: 1})
    urls = ["/", "/aisles/", "/offers/", "/cart/", f"/search/?q={nasty}", other.get_absolute_url()]
    for url in urls:
        response = shopper.get(url)
        assertContains(response, "&lt;b&gt;x&lt;/b&gt;")
        assertNotContains(response, nasty)


def test_a_household_records_its_allergens_and_is_warned(shopper):
    nuts = factories.product("Brittle", contains=["peanuts"], allergens_complete=True)
    shopper.post("/account/diet/", {"allergens": ["peanuts"]})
    assertContains(shopper.get("/search/?q=brittle"), "Contains peanuts.")
    assertNotContains(shopper.get("/"), "Brittle")
    shopper.post("/account/diet/", {"initial-allergens": ["peanuts"]})
    assertNotContains(shopper.get("/search/?q=brittle"), "Contains peanuts.")
    assertContains(shopper.get(nuts.get_absolute_url()), "Contains peanuts.")


def test_the_product_page_gives_habit_and_similar_products(client, grocery):
    factories.edit(grocery["Thin spaghetti"], stock=0)
    client.force_login(grocery.cook)
    response = client.get(grocery["Spaghetti"].get_absolute_url())
    assertContains(response, "You buy this about every week")
    similar = [tile.product.name for tile in response.context["similar"]]
    assert len(similar) == 4
    assert all(name.startswith("Value spaghetti") for name in similar)


def test_a_product_gets_the_grocers_emoji_or_else_a_guess(guest_api):
    bread = factories.product("Rye bread", aisle="Counter")
    cheese = factories.product("Old Tom", aisle="Cheese")
    odd = factories.product("Xyzzy")

    def emoji(product):
        return guest_api.get(f"/api/v1/products/{product.sku}/").json()["emoji"]

    assert [emoji(bread), emoji(cheese), emoji(odd)] == ["🍞", "🧀", "🛒"]
    bread.category.emoji = "🥐"
    save_category(bread.category)
    assert emoji(bread) == "🥐"

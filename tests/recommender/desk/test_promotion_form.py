import pytest
from pytest_django.asserts import assertContains

from recommender.desk.forms import MAX_CHIPS, PRESETS
from shop.catalogue.models import Product
from shop.catalogue.services import save_products
from shop.pricing.terms import Kind
from shop.promotions.models import Promotion
from tests import factories
from tests.factories import product, promotion
from tests.recommender.desk.pages import LIST, DeskForm, day, total_for_three
from tests.shop.core.admin_pages import queries_for


@pytest.mark.parametrize(
    ("kind", "name", "paid"),
    [
        ("percent_off", "Milk: 10% off", 640),
        ("amount_off", "Milk: $1.50 off", 250),
        ("fixed_price", "Milk: Now $1.50", 550),
        ("n_for_m", "Milk: 3 for 2", 500),
        ("n_for_price", "Milk: 3 for $1.50", 250),
        ("basket_percent_off", "Milk: 10% off", 640),
        ("basket_amount_off", "Milk: $1.50 off", 550),
        ("free_delivery", "Milk: Free delivery", 600),
    ],
)
def test_each_kind_reaches_the_till_with_its_own_terms_and_a_name(desk, kind, name, paid):
    milk = product(price=200)
    typed = {"percent": "10", "amount": "1.50", "buy": "3", "pay": "2", "products": milk.sku}
    assert DeskForm(desk).save(kind=kind, **typed) == {}
    assert total_for_three(milk) == paid
    assert Promotion.objects.get().name == name


def test_every_kind_has_a_preset_that_can_be_saved_as_it_is(desk):
    assert [preset.kind for preset in PRESETS] == list(Kind)
    milk, form = product(), DeskForm(desk)
    for preset in PRESETS:
        assert form.save(kind=preset.kind, products=milk.sku, **preset.values) == {}


def test_a_mistake_in_a_hidden_field_is_no_obstacle(desk):
    assert DeskForm(desk).save(kind="free_delivery", percent="lots", amount="0.001") == {}


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"percent": ""}, "percent"),
        ({"percent": "101"}, "percent"),
        ({"products": []}, "products"),
        ({"skus": "NO SUCH"}, "skus"),
        ({"brands": "0"}, "brands"),
        ({"kind": "raffle"}, "kind"),
        ({"kind": "n_for_m", "buy": "2", "pay": "2"}, "pay"),
        ({"kind": "amount_off", "amount": "0.001"}, "amount"),
        ({"first_day": "2027-02-02", "last_day": "2027-02-01"}, "last_day"),
        ({"last_day": "9999-12-31"}, "last_day"),
        ({"code": "taken"}, "code"),
    ],
)
def test_a_promotion_that_makes_no_sense_is_refused_and_nothing_typed_is_lost(desk, typed, field):
    promotion("free_delivery", code="TAKEN")
    form, aisle = DeskForm(desk), factories.category("Dairy")
    sound = {"name": "Spring sale", "percent": "10", "products": product().sku}
    scope = {} if field == "products" else {"categories": aisle.pk}
    assert form.save(**sound | scope | typed).keys() == {field}
    assertContains(form.response, "Spring sale")
    assert (f'value="{aisle.pk}" checked' in form.response.text) == bool(scope)
    assert Promotion.objects.count() == 1


def test_saving_a_form_untouched_changes_nothing_however_many_products_it_has(desk):
    many = [Product(sku=f"A {n}", name="Tea", price=100) for n in range(MAX_CHIPS + 1)]
    save_products(many, [], factories.LONG_AGO)
    for products in (many, many[:2]):
        sale = promotion(products=products, percent=12, min_spend=1050, last_day=day(3))
        assert DeskForm(desk, sale).save() == {}
        assert (sale.products.count(), sale.changes.count()) == (len(products), 1)


def test_the_second_of_two_editors_is_shown_the_firsts_change_before_replacing_it(desk, clerk):
    sale = promotion(products=[product()], percent=10)
    first, second = DeskForm(desk, sale), DeskForm(desk, sale)
    assert first.save(percent="15") == {}
    assert "Someone else" in second.save(percent="20")["__all__"]
    assert Promotion.objects.get().percent == 15
    assertContains(second.response, "<td>10</td><td>15</td>")
    assertContains(second.response, f"by {clerk.email}")
    assertContains(second.response, 'name="version" value="2"')
    assert second.save(percent="20", version=2) == {}
    assert Promotion.objects.get().percent == 20


def test_a_deal_that_orders_have_used_stays_but_its_limits_can_change(desk, household):
    milk = product()
    sale = promotion("amount_off", [milk], amount=10)
    opened_before = DeskForm(desk, sale)
    factories.order(household, {milk: 1})
    factories.order(household, {milk: 1})
    assert "Orders have used" in opened_before.save(amount="0.20")["amount"]
    form = DeskForm(desk, sale)
    assert "amount" not in form.values
    assert "2 orders" in form.save(limit_total="1")["limit_total"]
    assert form.save(limit_total="2") == {}
    assert Promotion.objects.values_list("amount", "times_used").get() == (10, 2)
    assertContains(desk.get(LIST), "Used up")


def test_a_warning_is_repeated_after_saving(desk):
    typed = {"kind": "percent_off", "percent": "80", "products": product().sku, "paused": ""}
    response = desk.post(f"{LIST}add/", typed, follow=True)
    assertContains(response, "saved, and paused")
    assertContains(response, "more than half off")


def test_search_and_preview_work_without_javascript(desk):
    milk = product("Whole milk")
    typed = {"kind": "percent_off", "percent": "10", "products": milk.sku, "q": "milk", "show": ""}
    response = desk.post(f"{LIST}add/", typed)
    for part in ("desk-found", "A worked basket", "No household has ordered"):
        assertContains(response, part)
    assert not Promotion.objects.exists()


def test_a_name_is_only_ever_text(desk):
    milk = product('"><script>alert(1)</script>')
    promotion(products=[milk], percent=5, name="<script>alert(2)</script>")
    typed = {"kind": "percent_off", "percent": "10", "products": milk.sku}
    preview = desk.post(f"{LIST}preview/", typed).text
    assert "&amp;lt;script" in preview  # once for the tile, and once for its frame
    for text in (preview, desk.get(LIST).text, desk.get(f"{LIST}history/").text):
        assert "<script>alert" not in text


def test_neither_list_nor_form_nor_history_runs_a_query_a_row(desk):
    sale = promotion("free_delivery")
    counts = []
    for number in range(3):
        promotion("free_delivery")
        goods = product(maker=f"Maker {number}", aisle=f"A > B > {number}")
        sale.products.add(goods)
        sale.categories.add(goods.category)
        urls = (LIST, f"{LIST}{sale.pk}/change/", f"{LIST}history/")
        counts.append([queries_for(desk, url) for url in urls])
    assert counts[0] == counts[-1]

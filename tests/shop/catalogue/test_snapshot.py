from dataclasses import dataclass

import pytest
from django.utils import timezone

from shop.catalogue.services import save_brand, save_category, set_on_sale
from shop.catalogue.snapshot import current_catalogue, forget_catalogue
from shop.promotions.till import Till
from tests.factories import brand, category, edit, product, promotion

pytestmark = pytest.mark.django_db


@dataclass
class RowsSeen:
    batches: tuple = ()

    def overlay(self, listings):
        return RowsSeen((*self.batches, sorted(listings)))


def test_price_and_stock_leave_the_snapshot_alone():
    milk = product()
    before = current_catalogue()
    edit(milk, price=120, stock=3)
    set_on_sale([milk], on_sale=True, now=timezone.now())
    assert current_catalogue() is before


def test_only_changed_rows_are_read_again_and_the_result_equals_a_fresh_start():
    _, bread = product("Milk"), product("Bread")
    before = current_catalogue()
    before.index(RowsSeen)
    edit(bread, name="Rye bread", on_sale=False)
    product("Eggs")
    after = current_catalogue()
    assert after.index(RowsSeen).batches == ([0, 1], [1, 2])
    assert [listing.name for listing in before.listings] == ["Milk", "Bread"]
    forget_catalogue()
    assert current_catalogue().listings == after.listings


def test_renamed_brands_and_categories_reach_the_products_below():
    product(aisle="Dairy > Milk > Whole", maker="Acme")
    current_catalogue()
    maker, dairy = brand("Acme"), category("Dairy")
    maker.name, dairy.name, dairy.emoji = "Apex", "Chilled", "\N{GLASS OF MILK}"
    save_brand(maker)
    assert current_catalogue().listings[0].brand == "Apex"
    save_category(dairy)
    [listing] = current_catalogue().listings
    assert listing.category == ("Chilled", "Milk", "Whole")
    assert current_catalogue().shelf(listing.category_id).emoji == dairy.emoji


def test_a_moved_category_takes_the_offers_of_its_new_parent():
    milk = product(aisle="Dairy > Milk > Whole")
    promotion("amount_off", categories=[category("Drinks")], amount=10)
    assert Till(timezone.now()).quote({milk: 1}).total == 100
    moved = category("Dairy > Milk")
    moved.parent = category("Drinks")
    save_category(moved)
    assert current_catalogue().listings[0].category == ("Drinks", "Milk", "Whole")
    assert Till(timezone.now()).quote({milk: 1}).total == 90

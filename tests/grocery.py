"""A small shop with two contrasting households, fitted."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from shop.accounts.models import User
from shop.catalogue.models import Product
from tests import factories

SHELVES = {
    "Dairy > Milk": ["Whole milk", "Skimmed milk"],
    "Dairy > Yogurt": ["Plain yogurt", "Cherry yogurt"],
    "Pantry > Spaghetti": ["Spaghetti", "Thin spaghetti"],
    "Pantry > Pasta sauce": ["Pasta sauce", "Basil pasta sauce"],
    "Fruit > Bananas": ["Bananas", "Baby bananas"],
    "Pets > Cat food": ["Cat food", "Kitten cat food"],
    "Pets > Cat litter": ["Cat litter", "Scented cat litter"],
}
COOK = ["Whole milk", "Spaghetti", "Pasta sauce", "Bananas"]
CAT_OWNER = ["Skimmed milk", "Cat food", "Cat litter"]
WEEKS = 8


@dataclass
class Grocery:
    products: dict[str, Product]
    cook: User
    cat_owner: User

    def __getitem__(self, name):
        return self.products[name]


def stock_and_fit():
    shelves = {aisle: factories.category(aisle) for aisle in SHELVES}
    named = [
        factories.unsaved_product(name, 200, category=shelves[aisle])
        for aisle, names in SHELVES.items()
        for name in names
    ]
    # Enough to make a list of everything dearer than a choice of aisle.
    plain = [
        factories.unsaved_product(f"Value {shelf.name.lower()} {number}", category=shelf)
        for shelf in shelves.values()
        for number in range(6)
    ]
    products = {each.name: each for each in factories.save_new(named + plain)[: len(named)]}
    grocery = Grocery(products, factories.user(), factories.user())
    for user, names in ((grocery.cook, COOK), (grocery.cat_owner, CAT_OWNER)):
        for weeks_ago in range(1, WEEKS + 1):
            day = timezone.localdate() - timedelta(weeks=weeks_ago)
            factories.past_order(user.household, day, {products[name]: 1 for name in names})
    call_command("refit", verbosity=0)
    return grocery

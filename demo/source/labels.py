"""Decides what a shelf label would say of one till item."""

from typing import NamedTuple

from demo.source.brands import STORE_BRAND, brand_name
from demo.source.sizes import Size, read_size
from demo.source.table import Form

LIQUID_FORMS = {Form.LIQUID, Form.DRINK, Form.MULTIPACK}
# A weight that makes fresh goods cheaper than this is the wholesale case's, not a bag's.
LOWEST_POUND_PRICE = 0.30
# Nor is a bag this many times cheaper or dearer by the pound than the same goods loose.
LOOSE_PRICE_SPREAD = 4
# One can or bottle holds no more, and costs no more, than this.
LARGEST_SINGLE_FL_OZ = 34
DEAREST_SINGLE = 2.45


class Item(NamedTuple):
    """A till item, with its type's row of the table and its typical shelf price."""

    noun: str
    form: Form
    pound_price: float
    usual_size: str
    package_size: str
    manufacturer_id: int
    is_private: bool
    price: float


class Label(NamedTuple):
    """Items with the same label are one product."""

    name: str
    brand: str
    size: str
    sold_by: str = "piece"


def label(item: Item) -> Label:
    size = read_size(item.package_size, liquid=item.form in LIQUID_FORMS)
    if item.form in {Form.EACH, Form.LOOSE} and not _is_bagged(item, size):
        if item.form == Form.LOOSE:
            return Label(item.noun, "", "", "lb")
        return Label(item.noun, "", "1 ct")  # which tells a list that "2 avocados" is two of these
    brand = STORE_BRAND if item.is_private else brand_name(item.manufacturer_id)
    if size is None or (item.form == Form.MULTIPACK and size.count == 1):
        return Label(item.noun, brand, item.usual_size)
    if item.form == Form.DRINK and _is_single(size) and item.price > DEAREST_SINGLE:
        return Label(f"{item.noun}, multipack", brand, "")
    return Label(item.noun, brand, str(size))


def _is_bagged(item: Item, size: Size | None) -> bool:
    if size is None:
        return False
    ounces, unit = size.total
    pound_price = item.price / ounces * 16
    if unit != "oz" or pound_price < LOWEST_POUND_PRICE:
        return False
    ratio = pound_price / item.pound_price
    return item.form == Form.EACH or 1 / LOOSE_PRICE_SPREAD <= ratio <= LOOSE_PRICE_SPREAD


def _is_single(size: Size) -> bool:
    amount, unit = size.total
    return unit == "fl oz" and amount <= LARGEST_SINGLE_FL_OZ

from datetime import date

import pandas as pd
import pytest

from demo.source import write_files
from demo.source.samples import THEMES

TODAY = date(2027, 3, 4)
MONDAY = "2027-03-01"
LAST_MONDAY = "2027-02-22"
SIZE = r"((\d+ x )?[\d.]+ (oz|fl oz|lb|g|gal|qt|pt|l|ml|ct|loads|sq ft|ft))?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module", autouse=True)
def samples(folder):
    return write_files(folder, TODAY)


@pytest.fixture(scope="module")
def products(folder):
    return pd.read_csv(folder / "products.csv", index_col="sku", keep_default_na=False)


@pytest.fixture(scope="module")
def lines(folder, products):
    shelf = products.rename(columns={"price": "price_on_shelf"})
    return pd.read_csv(folder / "orders.csv").join(shelf, on="sku")


@pytest.fixture(scope="module")
def promotions(folder):
    return pd.read_csv(folder / "promotions.csv", index_col="name")


def test_the_same_day_gives_the_same_files(folder, samples, tmp_path):
    assert write_files(tmp_path, TODAY) == samples
    for name in ("products.csv", "orders.csv", "promotions.csv"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_no_two_products_look_alike(products):
    assert len(products) > 7000
    assert products.index.is_unique
    assert not products.duplicated(["brand", "name", "size"]).any()


def test_products_have_a_price_a_clean_size_and_an_emoji_for_each_level(products):
    assert products.price.between(0.10, 50).all()
    assert products["size"].str.fullmatch(SIZE).all()
    assert (products.emoji.str.count(" > ") == products.category.str.count(" > ")).all()


def test_weighed_goods_have_no_brand_size_or_stock(products):
    weighed = products[products.sold_by == "lb"]
    assert "Bananas" in set(weighed.name)
    assert (weighed[["brand", "size", "stock"]] == "").all(axis=None)


def test_only_alcohol_has_a_minimum_age(products):
    is_alcohol = products.category.str.startswith("Beer & wine")
    assert set(products.min_age[is_alcohol]) == {"21"}
    assert set(products.min_age[~is_alcohol]) == {""}


def test_each_household_orders_at_most_once_a_week_until_last_week(lines):
    orders = lines[["household", "order", "date"]].drop_duplicates()
    week = pd.to_datetime(orders.date).dt.to_period("W")
    assert orders.order.is_unique
    assert orders.groupby(["household", week]).size().max() == 1
    assert orders.household.nunique() == 300
    assert LAST_MONDAY <= orders.date.max() < MONDAY


def test_order_lines_are_plausible(lines):
    is_weighed = lines.sold_by == "lb"
    assert len(lines) <= 150_000
    assert not lines.duplicated(["order", "sku"]).any()
    assert lines.price.between(0.01, lines.price_on_shelf).all()
    assert lines.quantity[~is_weighed].between(1, 24).all()
    assert lines.quantity[is_weighed].isin(range(227, 4541, 227)).all()


def test_promotions_of_every_kind_are_running(promotions):
    assert len(promotions) == 200
    assert promotions.index.is_unique
    assert set(promotions.kind) == {
        "percent_off", "amount_off", "fixed_price", "n_for_m", "n_for_price",
        "basket_percent_off", "basket_amount_off", "free_delivery",
    }  # fmt: skip
    assert (promotions.first_day < MONDAY).all()
    assert (promotions.last_day.dropna() > TODAY.isoformat()).all()
    assert promotions.last_day.isna().mean() > 0.8
    assert promotions.set_index("code").limit_per_household["WELCOME10"] == 1


def test_product_promotions_save_money_on_goods_that_are_bought(promotions, products, lines):
    deals = promotions.dropna(subset="skus").join(products[["price", "sold_by"]], on="skus")
    priced = deals[deals.kind.isin(["amount_off", "fixed_price", "n_for_price"])]
    assert deals.skus.isin(lines.sku).all()
    assert (deals.sold_by[deals.buy.notna()] == "piece").all()
    assert (priced.value < priced.price * priced.buy.fillna(1)).all()


@pytest.mark.parametrize("keys", [["category"], ["brand"], ["category", "brand"]])
def test_range_promotions_name_ranges_that_exist(promotions, products, keys):
    ranges = promotions[keys].dropna()
    assert len(ranges.merge(products[keys].drop_duplicates())) == len(ranges) > 0


def test_samples_are_distinct_regulars_and_truly_described(samples, lines):
    assert len({sample.household for sample in samples}) == 4
    for sample, theme in zip(samples, THEMES, strict=True):
        is_theirs = lines.household == int(sample.household)
        is_in_theme = lines.category.str.startswith(theme.aisles)
        share = is_in_theme[is_theirs].mean()
        assert lines.order[is_theirs].nunique() >= 19
        assert lines.date[is_theirs].max() >= LAST_MONDAY
        assert f"{share:.0%} of them {theme.goods}" in sample.description
        assert share > 2 * is_in_theme.mean()

from datetime import date

import pytest

from shop.accounts.evidence import HISTORY
from shop.accounts.models import Household, User
from shop.catalogue.models import Product
from shop.core.current import current_shop
from shop.orders.models import Order, OrderLine, Status
from tests import factories

HEADER = "household,order,date,sku,quantity,price\n"
FILE = HEADER + "h1,1,2024-03-04,A,2,1.50\nh1,1,2024-03-04,W,540,8.00\nh2,1,2024-03-05,A,1,\n"


@pytest.fixture(autouse=True)
def milk(db):
    factories.product("Ham", sku="W", sold_by="weight")
    return factories.product(sku="A", stock=10)


def revisions():
    households = dict(Household.objects.values_list("reference", "revision"))
    return households | {HISTORY: current_shop().revision(HISTORY)}


def test_rows_become_past_orders(load):
    assert "2 added" in load("orders", FILE)
    order = Order.objects.get(household__reference="h1")
    assert (order.status, order.day, order.total) == (Status.IMPORTED, date(2024, 3, 4), 732)
    assert [line.total for line in order.lines.all()] == [300, 432]
    assert all(revisions().values())


def test_past_orders_touch_no_stock_and_send_no_mail(
    load, household, mailoutbox, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        load("orders", FILE.replace("h1", household.reference))
    assert household.orders.count() == 1
    assert Product.objects.values_list("stock", "reserved").get(sku="A") == (10, 0)
    assert not mailoutbox


def test_a_repeat_causes_no_refit(load, django_capture_on_commit_callbacks):
    load("orders", FILE)
    before = revisions()
    with django_capture_on_commit_callbacks() as tasks:
        assert "0 added, 0 changed, 2 unchanged" in load("orders", FILE)
    assert (revisions(), tasks, OrderLine.objects.count()) == (before, [], 3)


def test_a_changed_order_is_replaced_and_only_its_household_is_stale(load):
    load("orders", FILE)
    before = revisions()
    assert "1 changed, 1 unchanged" in load("orders", FILE.replace("A,2,1.50", "A,3,"))
    assert {name for name, number in revisions().items() if number > before[name]} == {
        "h1",
        HISTORY,
    }
    assert Order.objects.get(household__reference="h1").total == 450 + 432


def test_blank_prices_keep_each_lines_own(load):
    load("orders", HEADER + "h,1,2024-03-04,A,1,1.00\nh,1,2024-03-04,A,2,1.20\n")
    assert "1 unchanged" in load("orders", HEADER + "h,1,2024-03-04,A,1,\nh,1,2024-03-04,A,2,\n")


def test_a_dry_run_saves_nothing(load):
    assert "2 added" in load("orders", FILE, "--dry-run")
    assert revisions() == {HISTORY: 0}


def test_an_open_date_order_names_the_column_and_the_option(load, refusal):
    content = HEADER + "h,1,03/04/2024,A,1,\n"
    message = refusal("orders", content)
    assert "Row 2, column date" in message
    assert "--date-order dmy" in message
    load("orders", content, "--date-order", "dmy")
    assert Order.objects.get().day == date(2024, 4, 3)


def test_orders_in_the_future_are_pointed_out(load):
    assert "dated in the future" in load("orders", HEADER + "h,1,2999-01-01,A,1,\n")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("h3,1,2024-03-04,a,1", "Row 5, column sku: the shop has this product as A"),
        ("h3,1,2024-03-04,,1", "Row 5, column sku: it is empty"),
        ("h3,1,2024-03-04,A,0", "Row 5, column quantity"),
        ("h3,1,2024-03-04,W,0.5", "Row 5, column quantity"),
        ("h1,1,2024-03-09,A,1", "Row 5, column date: row 2 dates this order 2024-03-04"),
    ],
)
def test_one_bad_row_stops_the_whole_file(refusal, row, message):
    assert message in refusal("orders", FILE + row)
    assert not Household.objects.exists()


def test_a_discontinued_product_is_kept_as_withdrawn(load):
    content = FILE.replace("price", "price,product") + "h3,1,2024-03-04,X,2,3.00,Quince jam\n"
    assert "kept as withdrawn: 1, such as X" in load("orders", content)
    jam = Product.objects.get(sku="X")
    assert (jam.name, jam.on_sale, jam.order_lines.get().total) == ("Quince jam", False, 600)
    assert "0 added, 0 changed" in load("orders", content)


def test_history_in_which_no_product_is_known_is_taken_for_a_mistake(refusal):
    message = refusal("orders", HEADER + "h,1,2024-03-04,X,1,\n")
    assert "Row 2, column sku: there is no product 'X'; import the products first" in message


def test_a_replaced_order_stays_left_out_of_learning(load):
    load("orders", FILE)
    Order.objects.update(left_out=True)
    load("orders", FILE.replace("A,2,1.50", "A,3,"))
    assert not Order.objects.filter(left_out=False).exists()


def test_history_follows_a_verified_address_and_is_not_added_again(load):
    owner = User.objects.create_user("ann@example.com", verified_email="ann@example.com")
    content = "email,order,date,sku,quantity\nAnn@example.com,1,2024-03-04,A,1\n"
    load("orders", content)
    assert "1 added, 0 changed, 1 unchanged" in load(
        "orders", content + "ann@example.com,2,2024-03-11,A,1"
    )
    assert [order.brought_by for order in owner.household.orders.all()] == [owner, owner]
    assert Order.objects.count() == 2


def test_a_file_cannot_change_an_order_placed_here(refusal, household, milk):
    order = factories.order(household, {milk: 1})
    row = f"{household.reference},{order.number},{order.day},A,5,"
    assert "was placed here" in refusal("orders", HEADER + row)


@pytest.mark.parametrize("key", ["7,01001", "007,1001", "007,1001.0", '007,"1,001"'])
def test_an_order_that_a_spreadsheet_reformatted_is_not_added_again(load, refusal, key):
    load("orders", HEADER + "007,01001,2024-03-04,A,1,")
    assert "order 01001 of household 007" in refusal("orders", HEADER + f"{key},2024-03-04,A,1,")


def test_a_new_order_never_gets_the_number_of_an_imported_one(load, household, milk):
    last = int(factories.order(household, {milk: 1}).number.removeprefix("L"))
    load("orders", HEADER + f"h1,L{last + 9},2024-03-04,A,1,", "--dry-run")
    load("orders", HEADER + f"{household.reference},L{last + 1},2024-03-04,A,1,")
    assert factories.order(household, {milk: 1}).number == f"L{last + 2}"

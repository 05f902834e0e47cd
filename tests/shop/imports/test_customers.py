import pytest
from django.urls import reverse

from shop.accounts.models import Household, User
from shop.delivery.models import Address
from shop.imports.exports import export_customers
from shop.mail.models import Mail

HEADER = "household,email,name,street,city,postcode,phone\n"
FILE = HEADER + (
    "007,Ann@Example.com,Ann Example,1 Lane,Town,01067,0123\n"
    "007,,,2 Works Road,City,10115,\n"
    ",bo@example.com,Bo Example,,,,\n"
)


def test_customers_become_households_and_never_accounts(load, mailoutbox):
    assert "2 added" in load("customers", FILE)
    ann = Household.objects.get(reference="007")
    assert (ann.name, ann.email) == ("Ann Example", "ann@example.com")
    assert {each.label for each in ann.addresses.all()} == {
        "Ann Example\n1 Lane\nTown 01067\n0123",
        "Ann Example\n2 Works Road\nCity 10115",
    }
    assert "bo" not in Household.objects.get(email="bo@example.com").reference
    assert not User.objects.exists()
    assert not Mail.objects.exists()
    assert not mailoutbox


def test_a_repeat_adds_nothing_and_a_blank_erases_nothing(load):
    load("customers", FILE)
    assert "0 added, 0 changed, 2 unchanged" in load("customers", FILE)
    assert "1 changed" in load("customers", HEADER + ",ann@example.com,,1 Lane,Town,01067,0999\n")
    assert Household.objects.get(reference="007").name == "Ann Example"
    assert sorted(Address.objects.values_list("phone", flat=True)) == ["", "0999"]


def test_a_file_cannot_hand_an_accounts_history_to_another_address(load, household):
    output = load("customers", HEADER + f"{household.reference},thief@example.com,X,1 Lane,Town,1,")
    assert "keep their own details: 1" in output
    household.refresh_from_db()
    assert (household.email, household.addresses.count()) == ("", 0)


@pytest.mark.parametrize(("verified", "addresses"), [("ann@example.com", 2), ("", 0)])
def test_only_a_verified_account_receives_its_imported_household(load, verified, addresses):
    ann = User.objects.create_user("ann@example.com", verified_email=verified)
    load("customers", FILE)
    assert "0 added, 0 changed" in load("customers", FILE)
    assert ann.household.addresses.count() == addresses


def test_half_an_address_is_left_out_and_said_to_be(load):
    assert "postcode: 1, such as row 2" in load("customers", HEADER + "h,,,1 Lane,,,0123\n")
    assert not Address.objects.exists()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "h,ann at example.com",
            "Row 5, column email: 'ann at example.com' is not an email address",
        ),
        (",,Nobody", "Row 5, column household: it is empty"),
        ("007,other@example.com", "Row 5, column email: an earlier row gives 007 another address"),
        ("h,,,1 Lane,Town,1,4.42079E+11", "Row 5, column phone: a spreadsheet has rounded"),
        ("\n".join(f"h,,,{n} Lane,Town,1" for n in range(21)), "20 addresses at most"),
    ],
)
def test_one_bad_row_stops_the_whole_file(refusal, row, message):
    assert message in refusal("customers", FILE + row)
    assert not Household.objects.exists()


def test_a_reference_that_lost_its_zeros_is_not_added_again(load, refusal):
    load("customers", FILE)
    assert "has this household as 007" in refusal("customers", FILE.replace("007", "7"))


def test_a_longer_file_takes_no_more_queries(load, django_assert_max_num_queries):
    rows = "".join(f"h{n},h{n}@example.com,N,{n} Lane,Town,1,\n" for n in range(100))
    load("customers", HEADER + rows)
    with django_assert_max_num_queries(25):
        assert "100 changed" in load("customers", HEADER + rows.replace("Town,1,", "Town,1,0123"))


def test_a_phone_without_an_address_is_kept_exported_and_found(load, admin_client):
    load("customers", HEADER + "C1,,Flat 1,,,,030 1234\n")
    for query in ("030 1234", "flat"):
        assert "C1" in admin_client.get(reverse("phone"), {"q": query}).text
    rows = list(export_customers())
    assert ["C1", "", "Flat 1", "", "", "", "", "030 1234"] in rows

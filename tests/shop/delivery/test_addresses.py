import pytest

from shop.delivery.addresses import MAX_ADDRESSES
from shop.delivery.postcodes import is_served
from tests import factories

ADDRESSES = "/api/v1/addresses/"
NEW = {"recipient": "Flat 2", "street": "2 New Road", "city": "Town", "postcode": "10115"}


@pytest.mark.parametrize(
    ("postcode", "served", "expected"),
    [
        ("anything", " \n", True),
        ("10115", "10117,\r\n10115", True),
        ("10115", "1011", False),
        ("10115", "101*", True),
        ("20101", "101*", False),
        ("sw1a1aa", "SW1A", True),
        ("N1 1AA", "N11", False),
        ("N11 1AA", "N1", False),
        ("94110-1234", "94110", True),
        ("1012 ab", "1012", True),
        ("-", "10115", False),
    ],
)
def test_postcodes_match_whole_by_district_or_by_prefix(postcode, served, expected):
    assert is_served(postcode, served) is expected


def test_an_address_is_saved_once_edited_and_removed(api):
    [pk] = {api.post(ADDRESSES, NEW).json()["id"] for _ in range(2)}
    api.patch(f"{ADDRESSES}{pk}/", {"city": "Village"})
    assert [address["city"] for address in api.get(ADDRESSES).json()] == ["Village"]
    api.delete(f"{ADDRESSES}{pk}/")
    assert api.get(ADDRESSES).json() == []


def test_there_is_a_limit_to_addresses(api, shopper, household):
    for number in range(MAX_ADDRESSES):
        factories.address(household, street=f"{number} Long Road")
    assert api.post(ADDRESSES, NEW).json()["code"] == "too_many_addresses"
    assert "remove one first" in shopper.post("/account/addresses/new/", NEW).text


def test_the_address_of_another_household_is_out_of_reach(api, shopper):
    pk = factories.address(factories.user().household).pk
    resource, page = f"{ADDRESSES}{pk}/", f"/account/addresses/{pk}/"
    responses = [api.get(resource), api.put(resource, NEW), api.delete(resource)]
    responses += [shopper.get(page), shopper.post(page, NEW), shopper.post(f"{page}remove/")]
    assert {response.status_code for response in responses} == {404}
    assert api.get(ADDRESSES).json() == []

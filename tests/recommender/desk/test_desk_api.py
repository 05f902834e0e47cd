import pytest
from django.contrib.auth.models import Permission

from tests import factories
from tests.factories import product, promotion
from tests.recommender.desk.pages import API, LIST, day, total_for_three
from tests.shop.core.admin_pages import queries_for

pytestmark = pytest.mark.django_db

RANKING = "/api/v1/staff/offer-ranking/"


def test_a_client_takes_a_promotion_through_its_life(desk_api):
    milk = product(maker="Meadow")
    made = desk_api.post(API, {"kind": "n_for_m", "buy": 3, "pay": 2, "brands": [milk.brand_id]})
    assert (made.status_code, made.json()["name"]) == (201, "Meadow: 3 for 2")
    url = f"{API}{made.json()['id']}/"
    assert desk_api.get(url).json() == made.json()
    changed = desk_api.patch(url, {"version": 1, "pay": 1}).json()
    assert (changed["version"], changed["brands"]) == (2, [milk.brand_id])
    for verb, state, total in (
        ("pause", "paused", 400),
        ("pause", "paused", 400),
        ("resume", "running", 200),
        ("end", "ended", 400),
    ):
        assert desk_api.post(f"{url}{verb}/").json()["state"] == state
        assert total_for_three(milk) == total
    assert desk_api.post(f"{url}duplicate/").json()["state"] == "paused"
    assert desk_api.delete(url).status_code == 204
    assert desk_api.get(url).status_code == 404
    actions = [each["action"] for each in desk_api.get(f"{API}changes/").json()["results"]]
    assert actions == ["deleted", "created", "ended", "resumed", "paused", "changed", "created"]


def test_what_was_read_can_be_sent_back_but_not_over_a_newer_version(desk_api):
    sale = promotion("n_for_price", [product()], buy=2, amount=150, code="TWO", last_day=day(3))
    url = f"{API}{sale.pk}/"
    read = desk_api.get(url).json()
    assert desk_api.patch(url, read).json() == read
    desk_api.post(f"{url}pause/")
    assert desk_api.patch(url, read).json()["code"] == "changed_meanwhile"
    assert desk_api.patch(url, {"name": "Two"}).json()["errors_by_field"].keys() == {"version"}


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"percent": None}, "percent"),
        ({"products": []}, "products"),
        ({"products": ["NO SUCH"]}, "products"),
        ({"categories": [2**62]}, "categories"),
        ({"kind": "n_for_m", "buy": 2, "pay": 2}, "pay"),
        ({"first_day": "2027-02-02", "last_day": "2027-02-01"}, "last_day"),
        ({"code": "taken"}, "code"),
    ],
)
def test_the_api_refuses_what_the_form_refuses(desk_api, sent, field):
    promotion("free_delivery", code="TAKEN")
    sound = {"kind": "percent_off", "percent": 10, "products": [product().sku]}
    response = desk_api.post(API, sound | sent)
    assert (response.status_code, response.json()["errors_by_field"].keys()) == (400, {field})


def test_the_list_is_filtered_and_paged_without_a_query_a_row(desk_api):
    promotion("free_delivery", name="Later", first_day=day(1), code="SOON")
    few = queries_for(desk_api, API)
    for _ in range(3):
        promotion(products=[product()], percent=5)
    assert queries_for(desk_api, API) == few
    for query in ("state=scheduled", "kind=free_delivery", "code=soon", "search=late"):
        assert [each["name"] for each in desk_api.get(f"{API}?{query}").json()["results"]] == [
            "Later"
        ]
    page = desk_api.get(f"{API}?page_size=3&page=2").json()
    assert (page["count"], len(page["results"])) == (4, 1)


def test_the_permission_to_view_allows_no_change(client):
    sale, viewer = promotion("amount_off", [product()], amount=10), factories.user(is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_promotion"))
    api, url = factories.api_client(viewer), f"{API}{sale.pk}/"
    client.force_login(viewer)
    page = f"{LIST}{sale.pk}/change/"
    assert api.get(url).status_code == client.get(page).status_code == 200
    assert "$0.10 off" in client.post(f"{LIST}{sale.pk}/preview/").text
    refused = [api.post(API), api.patch(url), api.delete(url), api.get(RANKING)]
    refused += [
        client.post(page),
        client.get(f"{LIST}add/"),
        client.post(f"{LIST}{sale.pk}/delete/"),
    ]
    for verb in ("pause", "resume", "end", "duplicate"):
        refused += [api.post(f"{url}{verb}/"), client.post(f"{LIST}{verb}/", {"id": sale.pk})]
    assert {response.status_code for response in refused} == {403}


def test_a_client_sets_and_explains_the_ranking_but_sees_no_household(desk_api, admin_user):
    promotion(products=[product()], percent=10, name="Milk sale")
    assert desk_api.put(RANKING, {"method": "rules"}).status_code == 200
    assert desk_api.get(RANKING).json() == {"method": "rules"}
    tables = desk_api.post(f"{RANKING}explain/", {"text": "milk"}).json()
    assert {each["title"]: each["rows"] for each in tables}["4. Promotions"][0][0] == "Milk sale"
    assert desk_api.post(f"{RANKING}explain/", {"text": 5000 * "milk\n"}).status_code == 400
    named = {"household": admin_user.household.reference}
    assert desk_api.post(f"{RANKING}explain/", named).status_code == 403
    assert factories.api_client(admin_user).post(f"{RANKING}explain/", named).status_code == 200

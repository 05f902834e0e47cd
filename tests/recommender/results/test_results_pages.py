import csv
from dataclasses import asdict

import pytest
from django.urls import reverse
from django.utils import timezone

from recommender.results.models import WEEK, Trial
from recommender.results.readings import MEASURES
from recommender.results.statistics import Estimate
from recommender.results.trials import start_trial
from tests import factories
from tests.shop.core.admin_pages import queries_for
from tests.shop.fulfilment.work import staff

pytestmark = pytest.mark.django_db

OVERVIEW, TRIAL = "/admin/results/result/", "/admin/results/trial/"


def sell(household, name, price):
    product = factories.product(price=price)
    promotion = factories.promotion(products=[product], percent=10, name=name)
    factories.order(household, {product: 1})
    return promotion


def table(response):
    return list(csv.DictReader(response.text.splitlines()))


def test_the_overview_sorts_and_its_csv_keeps_names_as_text(admin_client, household):
    dear, cheap = sell(household, "=Dear", 1000), sell(household, "<b>Cheap</b>", 100)
    for ordering, order in {"": [dear, cheap], "discount": [cheap, dear]}.items():
        page = admin_client.get(OVERVIEW, {"ordering": ordering})
        assert [row.promotion for row in page.context["page"]] == order
    assert "<b>Cheap" not in page.text
    first = table(admin_client.get(OVERVIEW, {"csv": 1}))[0]
    assert (first["name"], first["revenue"], first["discount"]) == ("'=Dear", "9.00", "1.00")
    found = admin_client.get("/api/v1/staff/results/?ordering=revenue").json()["results"]
    assert [each["figures"]["revenue"] for each in found] == ["0.90", "9.00"]


def test_a_promotions_page_csv_and_endpoint_give_the_same_days(admin_client, household):
    promotion = sell(household, "Tea", 1000)
    url = reverse("admin:results_promotion", args=[promotion.pk])
    page = admin_client.get(url)
    assert [(chart.total, len(chart.bars)) for chart in page.context["charts"]][2:] == [
        ("1", 1),
        ("$9.00", 1),
        ("$1.00", 1),
    ]
    days = admin_client.get(f"/api/v1/staff/results/{promotion.pk}/").json()["days"]
    assert len(days) == 28
    assert table(admin_client.get(url, {"csv": 1})) == [
        {"day": each["day"]} | {name: str(value) for name, value in each["figures"].items()}
        for each in days
    ]
    assert admin_client.get("/api/v1/staff/results/days/").json()["days"] == days


def test_a_promotion_that_is_over_opens_on_its_last_weeks(admin_client):
    ended = timezone.localdate() - 30 * WEEK
    promotion = factories.promotion("free_delivery", last_day=ended)
    page = admin_client.get(reverse("admin:results_promotion", args=[promotion.pk]))
    assert page.context["period"].last_day == ended
    assert "Nothing in these days" in page.text


def test_more_promotions_take_no_more_queries(admin_client, household):
    sell(household, "First", 100)
    few = queries_for(admin_client, OVERVIEW)
    for number in range(3):
        sell(household, f"Offer {number}", 100)
    assert queries_for(admin_client, OVERVIEW) == few


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("first_day=soon", 400),
        ("last_day=0001-01-01", 400),
        ("ordering=salt", 400),
        ("first_day=2020-01-02&last_day=2020-01-01", 409),
        ("first_day=2020-01-01&last_day=2022-01-01", 409),
    ],
)
def test_a_bad_period_or_order_is_explained(admin_client, query, status):
    assert 'role="alert"' in admin_client.get(f"{OVERVIEW}?{query}&csv=1").text
    assert admin_client.get(f"/api/v1/staff/results/?{query}").status_code == status


def test_reading_and_switching_each_need_their_permission(client):
    promotion, trial = factories.promotion("free_delivery"), start_trial(50, timezone.now())
    pages = [OVERVIEW, f"{OVERVIEW}{promotion.pk}/", TRIAL, f"{TRIAL}{trial.pk}/"]
    ends = ["results", "results/days", f"results/{promotion.pk}", "trials", f"trials/{trial.pk}"]
    reads = [*pages, *(f"/api/v1/staff/{each}/" for each in ends)]
    writes = [TRIAL, f"{TRIAL}{trial.pk}/stop/", reads[-2], f"{reads[-1]}stop/"]
    for user, status in ((staff("pick_order"), 403), (staff("view_promotion"), 200)):
        client.force_login(user)
        assert {client.get(url).status_code for url in reads} == {status}
        assert {client.post(url).status_code for url in writes} == {403}
    assert "Stop the trial" not in client.get(TRIAL).text


def test_the_api_switches_the_trial_on_and_off():
    api, url = factories.api_client(staff("change_promotion")), "/api/v1/staff/trials/"
    assert api.post(url, {"share": 5}).status_code == 400
    trial = api.post(url, {"share": 20}).json()
    assert (trial["share"], trial["running"], trial["verdict"]) == (20, True, "too_early")
    assert api.post(url, {}).json()["code"] == "trial_running"
    stopped = api.post(f"{url}{trial['id']}/stop/").json()
    assert not stopped["running"]
    assert api.post(f"{url}{trial['id']}/stop/").json() == stopped


def test_an_open_question_says_how_much_more_it_needs(admin_client):
    start_trial(50, timezone.now() - WEEK)
    estimates = {each.name: asdict(Estimate(2.1, 2, -0.4, 0.6, 1700)) for each in MEASURES}
    reading = {"week": 1, "personal_households": 70, "plain_households": 70, "estimates": estimates}
    Trial.objects.update(readings=[reading])
    page = admin_client.get(TRIAL).text
    assert "Too early to tell" in page
    assert "between \N{MINUS SIGN}0.40 and +0.60" in page
    assert "roughly 12 times as many households as the 140 so far" in page

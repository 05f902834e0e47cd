from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from navigation.models import StoredTree
from recommender import fitting
from recommender.history import load_purchases
from recommender.knowledge import read_household_fit
from recommender.models import StoredHouseholdFit, StoredShopFit
from recommender.week.standing import suggest
from shop.catalogue.snapshot import current_catalogue
from shop.fulfilment.substitutes import Substitutes
from shop.privacy.personalisation import set_personalised
from tests import factories

pytestmark = pytest.mark.django_db


def refit(household):
    fitting.refit_household(household.pk, timezone.localdate())
    stored = StoredHouseholdFit.objects.filter(pk=household.pk).first()
    return stored and read_household_fit(stored)


def test_switching_off_deletes_the_model_and_nothing_brings_it_back(grocery, client):
    household = grocery.cook.household
    assert StoredTree.objects.filter(fit=household.pk).exists()
    client.force_login(grocery.cook)
    client.post("/account/privacy/off/")
    order = factories.order(household, {grocery["Bananas"]: 1})
    call_command("refit", verbosity=0)

    assert refit(household) is None
    assert not StoredTree.objects.filter(fit=household.pk).exists()
    assert not fitting.stale_households(timezone.localdate()).exists()
    assert set(load_purchases(current_catalogue()).household_ids) == {
        grocery.cat_owner.household_id
    }
    call_command("export_forecasts", stdout=(exported := StringIO()))
    assert grocery.cat_owner.household.reference in exported.getvalue()
    assert household.reference not in exported.getvalue()
    household.refresh_from_db()
    assert suggest(household, timezone.now()) == Substitutes(order).habits == {}

    client.post("/account/privacy/on/")
    assert grocery["Spaghetti"].pk in refit(household).product_ids


def test_with_it_off_the_shop_is_a_newcomers(grocery, client, api):
    cooks = factories.api_client(grocery.cook)
    factories.promotion(products=[grocery["Spaghetti"], grocery["Cat food"]], percent=10)
    cooks.put("/api/v1/household/personalisation/", {"personalised": False})
    assert cooks.get("/api/v1/household/personalisation/").json() == {"personalised": False}
    for path in ("search/?q=milk", "navigation/", "offers/", "forecast/"):
        theirs = cooks.get(f"/api/v1/{path}")
        newcomers = api.get(f"/api/v1/{path}").json()
        assert theirs.status_code == 200
        assert theirs.json() | {"visit": ""} == newcomers | {"visit": ""}
    client.force_login(grocery.cook)
    for path in ("/", "/account/privacy/"):
        assert "Personalisation is off" in client.get(path).text


def test_a_fit_that_was_under_way_is_not_saved(grocery, monkeypatch):
    household, fit_household = grocery.cook.household, fitting.fit_household
    factories.past_order(household, timezone.localdate(), {grocery["Bananas"]: 1})

    def interrupted(*arguments, **options):
        set_personalised(household, personalised=False)
        return fit_household(*arguments, **options)

    monkeypatch.setattr(fitting, "fit_household", interrupted)
    assert refit(household) is None


def test_an_order_is_left_out_and_brought_back(grocery, client, api):
    household, party = grocery.cook.household, grocery["Cherry yogurt"]
    order = factories.order(household, {party: 6})
    assert party.pk in refit(household).product_ids
    url = f"/api/v1/orders/{order.pk}/"
    client.force_login(grocery.cat_owner)
    assert client.post(f"/orders/{order.pk}/leave-out/").status_code == 404
    assert api.put(f"{url}left-out/").status_code == 404

    client.force_login(grocery.cook)
    assert "Learn from it again" in client.post(f"/orders/{order.pk}/leave-out/", follow=True).text
    assert order.number in client.get("/account/privacy/").text
    assert party.pk not in refit(household).product_ids
    cooks = factories.api_client(grocery.cook)
    assert cooks.get(url).json()["left_out"]
    assert cooks.delete(f"{url}left-out/").status_code == 204
    assert party.pk in refit(household).product_ids


def test_the_shop_wide_fit_is_due_the_day_after_a_household_opts_out(grocery):
    monday = fitting.monday_of(timezone.localdate())
    StoredShopFit.objects.update(fitted_on=monday)
    assert not fitting.shop_is_stale(monday + timedelta(1))
    set_personalised(grocery.cook.household, personalised=False)
    assert fitting.shop_is_stale(monday + timedelta(1))

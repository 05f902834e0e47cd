from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from navigation.store import own_tree
from recommender.fitting import refit_household
from recommender.knowledge import current_knowledge
from shop.accounts.diet import set_diet
from tests import factories

pytestmark = pytest.mark.django_db


def test_sensitive_goods_rise_in_a_households_aisles_only_once_it_opts_in(grocery):
    household, today = grocery.cook.household, timezone.localdate()
    wine = factories.product("Red wine", aisle="Drinks > Wine")
    for weeks_ago in range(1, 9):
        factories.past_order(household, today - timedelta(weeks=weeks_ago), {wine: 1})
    call_command("refit", verbosity=0)

    def lift():
        knowledge = current_knowledge()
        served, row = own_tree(knowledge, household.pk), knowledge.catalogue.rows[wine.pk]
        return served.demand[row] / served.baseline.shares[row]

    assert lift() < 1.01
    set_diet(household, sensitive_opt_ins=["alcohol"])
    refit_household(household.pk, today)
    assert lift() > 1.2

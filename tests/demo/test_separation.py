"""The demo never enters a real shop."""

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from pytest_django.asserts import assertNotContains

from demo.models import Sample
from shop.core.current import current_shop
from tests import factories

pytestmark = pytest.mark.django_db


@pytest.fixture
def sample(user):
    return Sample.objects.create(user=user, title="Sample household")


@pytest.mark.parametrize(
    "sign_of_life",
    [factories.product, factories.user, lambda: factories.shop(reviewed_at=timezone.now())],
)
def test_the_demo_refuses_a_shop_that_has_anything(sign_of_life):
    sign_of_life()
    with pytest.raises(CommandError, match="real shop"):
        call_command("load_demo")
    assert not current_shop().is_demo


def test_a_real_shop_has_no_one_click_sign_in(client, sample):
    assertNotContains(client.get("/"), sample.title)
    assert client.post(f"/demo/try/{sample.pk}/").status_code == 404


def test_one_click_signs_in_to_the_demo_but_never_as_staff(client, sample, admin_user):
    factories.shop(is_demo=True)
    staff = Sample.objects.create(user=admin_user)
    assert client.post(f"/demo/try/{staff.pk}/").status_code == 404
    client.post(f"/demo/try/{sample.pk}/")
    assert client.get("/account/").context["user"] == sample.user

import pytest
from django.db import transaction
from django.utils import timezone

from shop.core.current import current_shop, open_shop
from shop.core.models import Revision
from tests import factories

pytestmark = pytest.mark.django_db


def test_an_open_shop_is_read_once_and_sets_the_clock(django_assert_num_queries):
    factories.shop(time_zone="Europe/Berlin")
    with django_assert_num_queries(1), open_shop() as shop:
        assert current_shop() is shop
        assert timezone.get_current_timezone_name() == "Europe/Berlin"
    assert timezone.get_current_timezone_name() == "UTC"


def test_the_very_first_reading_of_the_shop_has_the_revisions():
    assert Revision.objects.advance("things") == current_shop().revision("things")


def test_a_revision_is_not_used_again_after_a_rollback():
    with transaction.atomic():
        lost = Revision.objects.advance("things")
        transaction.set_rollback(True)
    assert current_shop().revision("things") == 0
    assert Revision.objects.advance("things") == current_shop().revision("things") > lost

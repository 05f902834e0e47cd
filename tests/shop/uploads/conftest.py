import pytest
from django.contrib.auth.models import Permission

from tests import factories


@pytest.fixture
def staff(db):
    def make(*codenames):
        user = factories.user(is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        return user

    return make

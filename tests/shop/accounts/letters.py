import re

from shop.mail.models import Mail
from tests import factories


def last_link(recipient):
    return re.search(r"http\S+", Mail.objects.filter(recipient=recipient).latest("pk").body)[0]


def last_key(recipient):
    return last_link(recipient).split("/")[-2]


def verified_user(**fields):
    user = factories.user(**fields)
    user.verified_email = user.email
    user.save()
    return user

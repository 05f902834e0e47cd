from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.utils import timezone

from config.backups.shelf import Backup
from tests import factories
from tests.services import free_port

PAGE = "/admin/go-live/"
THROUGH_THE_PROXY = {"X-Forwarded-For": "203.0.113.7", "X-Forwarded-Proto": "https"}


@pytest.fixture(autouse=True)
def _new_shop(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"
    settings.ADMIN_PASSWORD_FILE = tmp_path / "admin-password"
    settings.ADMIN_PASSWORD_FILE.write_text(factories.PASSWORD)
    settings.DEFAULT_FROM_EMAIL = "larder@localhost"


def failing(client, **headers):
    checks = client.get(PAGE, headers=headers).context["checks"]
    return {check.name for check in checks if not check.passed}


def backup_taken(settings, **ago):
    Backup.named(settings.BACKUP_DIR, timezone.now() - timedelta(**ago)).path.mkdir(parents=True)


def test_a_new_shop_fails_every_check(admin_client, admin_user, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    admin_user.email = "admin@localhost"
    admin_user.save()
    page = admin_client.get(PAGE)
    assert not any(check.passed for check in page.context["checks"])
    assert "10 things to do" in page.text
    assert "Set EMAIL_URL" in admin_client.post(PAGE, follow=True).text


def test_a_shop_that_is_set_up_passes_them_all(admin_client, admin_user, settings, mailoutbox):
    settings.SITE_URL = "https://shop.example"
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")]
    settings.DEFAULT_FROM_EMAIL = "Corner Shop <hello@shop.example>"
    admin_user.set_password("one of my own")
    admin_user.save()
    admin_client.force_login(admin_user)
    backup_taken(settings, hours=20)
    factories.shop(reviewed_at=timezone.now())
    factories.product()
    factories.slot_pattern()
    assert failing(admin_client) == {"https", "proxy", "mail"}

    admin_client.post(PAGE)

    assert [mail.to for mail in mailoutbox] == [[admin_user.email]]
    assert "Ready for shoppers" in admin_client.get(PAGE, headers=THROUGH_THE_PROXY).text
    settings.EMAIL_HOST = "another.example"
    assert failing(admin_client, **THROUGH_THE_PROXY) == {"mail"}


def test_an_old_backup_does_not_count(admin_client, settings):
    backup_taken(settings, days=2)
    assert "backup" in failing(admin_client)


def test_a_mail_server_that_refuses_is_quoted(admin_client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert "Connection refused" in admin_client.post(PAGE, follow=True).text
    assert "mail" in failing(admin_client)


def test_other_staff_can_neither_see_it_nor_send(client, db, mailoutbox):
    client.force_login(factories.user(is_staff=True))
    assert (client.get(PAGE).status_code, client.post(PAGE).status_code) == (403, 403)
    assert mailoutbox == []

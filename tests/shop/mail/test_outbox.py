from datetime import timedelta
from smtplib import SMTPServerDisconnected
from unittest.mock import Mock

import pytest
from celery import Task
from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from shop.mail import tasks
from shop.mail.models import Mail
from shop.mail.outbox import queue_mail
from tests import factories

pytestmark = pytest.mark.django_db


def test_mail_waits_for_the_worker_and_is_sent_once(mailoutbox):
    queue_mail("a@example.com", "Hello", "Body")
    assert mailoutbox == []
    tasks.send_due_mail()
    tasks.send_due_mail()
    assert [(m.to, m.subject, m.body) for m in mailoutbox] == [(["a@example.com"], "Hello", "Body")]


def test_mail_is_rolled_back_with_its_transaction(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as nudges, transaction.atomic():
        queue_mail("a@example.com", "Hello", "Body")
        transaction.set_rollback(True)
    assert not nudges
    assert not Mail.objects.exists()


def test_a_mail_that_a_killed_worker_had_sent_goes_again_under_the_same_id(mailoutbox):
    queue_mail("a@example.com", "Hello", "Body")
    with transaction.atomic():
        tasks.send_due_mail()
        transaction.set_rollback(True)
    queue_mail("a@example.com", "Hello", "Body")
    tasks.send_due_mail()
    first, again, another = (each.message()["Message-ID"] for each in mailoutbox)
    assert first == again != another


def test_line_breaks_add_no_header(mailoutbox):
    queue_mail("a@example.com\nBcc: b@example.com", "Hello", "Body")
    queue_mail("a@example.com", "Hello\r\nBcc: b@example.com", "Body")
    tasks.send_due_mail()
    [sent] = mailoutbox
    assert (sent.recipients(), sent.message()["Bcc"]) == (["a@example.com"], None)


def test_a_failed_mail_is_retried_ever_later_and_at_last_given_up(monkeypatch):
    monkeypatch.setattr(EmailMessage, "send", Mock(side_effect=SMTPServerDisconnected))
    queue_mail("a@example.com", "Hello", "Body")
    waits = []
    while mail := Mail.objects.first():
        waits.append((mail.due_at - timezone.now()) / timedelta(minutes=1))
        monkeypatch.setattr(timezone, "now", Mock(return_value=mail.due_at))
        tasks.send_due_mail()
    assert waits[1:] == [2**n for n in range(tasks.MAX_ATTEMPTS - 1)]


def test_one_bad_mail_does_not_hold_up_the_rest(monkeypatch):
    monkeypatch.setattr(EmailMessage, "send", Mock(side_effect=[LookupError, 1]))
    queue_mail("a@example.com", "Bad", "Body")
    queue_mail("b@example.com", "Good", "Body")
    tasks.send_due_mail()
    assert Mail.objects.get().subject == "Bad"


def test_a_dead_broker_fails_no_order_and_loses_no_mail(
    household, monkeypatch, mailoutbox, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(Task, "apply_async", broker := Mock(side_effect=OperationalError))
    with django_capture_on_commit_callbacks(execute=True):
        order = factories.order(household, {factories.product(): 1})
    assert broker.called
    tasks.send_due_mail()
    assert order.number in mailoutbox[0].subject

import socket
from datetime import timedelta

import pytest
from celery import shared_task, signals
from django.db import connection
from django.utils import timezone
from kombu import Connection

from config import broker
from evaluation.status import evaluating, queues, watching
from evaluation.status.health import Health
from evaluation.status.models import Evaluation, Failure, Pulse
from evaluation.status.scores import latest_scores
from evaluation.status.tasks import evaluate_next
from evaluation.status.watching import SCHEDULER, beat, record_failure
from shop.accounts.models import Household
from shop.mail.models import Mail
from shop.mail.tasks import MAX_ATTEMPTS, send_due_mail
from tests import factories
from tests.grocery import COOK
from tests.shop.fulfilment.work import staff

pytestmark = pytest.mark.django_db

PAGE, API = "/admin/status/", "/api/v1/staff/status/"


@shared_task
def stumble(address):
    raise ValueError(address)


@pytest.fixture
def running(settings):
    settings.CELERY_BROKER_URL = "memory://"
    for source in (SCHEDULER, "celery", "bulk", "files"):
        beat(source)


def problems(later=timedelta()):
    return [each.code for each in Health(timezone.now() + later).problems]


def silence(source, minutes):
    Pulse.objects.filter(pk=source).update(at=timezone.now() - timedelta(minutes=minutes))


def test_all_is_well_while_everything_has_a_pulse(admin_client, running):
    assert "All is well" in admin_client.get(PAGE).text
    found = admin_client.get(API).json()
    assert (found["problems"], found["scheduler"]["alive"]) == ([], True)


def test_a_silent_worker_is_told_from_a_busy_one_and_from_a_silent_scheduler(running):
    silence("bulk", 10)
    assert problems() == ["worker_down"]
    Pulse.objects.filter(pk="bulk").update(task="recommender.tasks.catch_up")
    assert problems() == []
    assert problems(later=timedelta(hours=1)) == ["scheduler_down"]


def test_a_delivered_task_leaves_a_pulse_for_its_queue():
    stumble.push_request(delivery_info={"routing_key": "bulk"})
    try:
        for signal, task in ((signals.task_prerun, stumble.name), (signals.task_postrun, "")):
            signal.send(stumble, task=stumble)
            assert Pulse.objects.get(pk="bulk").task == task
    finally:
        stumble.pop_request()


def test_failures_are_counted_without_their_message_and_capped(admin_client, running, monkeypatch):
    for _ in range(2):
        stumble.apply(["someone@example.com"])
    assert list(Failure.objects.values_list("error", "times")) == [("ValueError", 2)]
    assert problems() == ["task_failed"]
    assert "someone@" not in admin_client.get(PAGE).text + admin_client.get(API).text
    monkeypatch.setattr(watching, "MAX_FAILURES", 2)
    for task in "abc":
        record_failure(task, KeyError())
    assert list(Failure.objects.values_list("task", flat=True)) == ["c", "b"]
    Failure.objects.update(last_at=timezone.now() - timedelta(days=2))
    assert problems() == []


def test_mail_that_fails_is_reported_even_once_it_is_given_up(running, monkeypatch):
    monkeypatch.setattr("django.core.mail.EmailMessage.send", lambda *args, **kwargs: 1 / 0)
    Mail.objects.create(recipient="someone@example.com", subject="Hello", body="Hello")
    assert (Health(timezone.now()).mail.waiting, problems()) == (1, [])
    send_due_mail()
    assert problems() == ["mail_failing"]
    Mail.objects.update(attempts=MAX_ATTEMPTS - 1, due_at=timezone.now())
    send_due_mail()
    assert (Mail.objects.count(), problems()) == (0, ["mail_failing"])


def test_the_models_age_and_stale_households_are_shown(running, grocery):
    factories.order(grocery.cook.household, {grocery["Bananas"]: 1})
    models = Health(timezone.now()).models
    assert (models.stale, models.households) == (1, 2)
    assert models.shop_fitted_at <= timezone.now()
    assert "models_old" not in problems()
    assert "models_old" in problems(later=timedelta(days=9))


def test_the_databases_queues_give_their_depth_and_oldest_task(running, settings):
    settings.CELERY_BROKER_URL = "larder://database"
    with connection.cursor() as cursor:
        broker.install(connection.connection)
        cursor.execute("SELECT pgmq.send('bulk', '{}'::jsonb), pgmq.send('bulk', '{}'::jsonb)")
        cursor.execute("UPDATE pgmq.q_bulk SET enqueued_at = now() - interval '1 hour'")
    found = queues.backlogs()
    assert (found["celery"], found["bulk"].waiting) == (queues.Backlog(0), 2)
    assert problems() == ["queue_behind"]


def test_another_broker_is_asked_through_kombu(running):
    with Connection("memory://") as link, link.SimpleQueue("bulk") as queue:
        queue.put("task")
        assert [each.waiting for each in queues.backlogs().values()] == [0, 1, 0]
        queue.clear()


def test_a_broker_that_never_answers_is_reported_and_not_waited_for(running, settings, monkeypatch):
    monkeypatch.setattr(queues, "PATIENCE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        settings.CELERY_BROKER_URL = f"amqp://127.0.0.1:{mute.getsockname()[1]}"
        assert problems() == ["broker_down"]


def test_looking_and_evaluating_each_need_their_permission(client, running):
    for codename, looking, evaluating_ in [
        ("pick_order", 403, (403, 403)),
        ("view_promotion", 200, (403, 403)),
        ("change_shop", 200, (302, 202)),
    ]:
        client.force_login(staff(codename))
        assert {client.get(url).status_code for url in (PAGE, API)} == {looking}
        posted = client.post(f"{PAGE}evaluate/"), client.post(f"{API}evaluation/")
        assert tuple(each.status_code for each in posted) == evaluating_
    assert Evaluation.objects.filter(wanted=True).count() == 3


def test_each_subject_is_evaluated_in_turn_on_a_sample_and_then_weekly(
    admin_client, running, grocery, monkeypatch
):
    monkeypatch.setattr(evaluating, "MIN_HOUSEHOLDS", 2)
    monkeypatch.setattr(evaluating, "MAX_HOUSEHOLDS", 3)
    for _ in range(3):
        household = Household.objects.create()
        for weeks in (1, 4, 5):
            day = timezone.localdate() - timedelta(weeks=weeks)
            factories.past_order(household, day, {grocery[name]: 1 for name in COOK})
    evaluate_next()
    assert Evaluation.objects.exclude(finished_at=None).count() == 1
    now = timezone.now()
    assert [evaluating.evaluate_one(now) for _ in range(3)] == [True, True, False]
    found = {
        each["subject"]: each["outcome"] for each in admin_client.get(API).json()["evaluations"]
    }
    assert (found["forecast"]["measure"], found["forecast"]["households"]) == ("recall_at_10", 3)
    assert found["navigation"]["lower_is_better"]
    assert admin_client.get(PAGE).text.count("the best other method") == 3
    assert evaluating.evaluate_one(now + evaluating.EVERY)


def test_a_new_shop_is_told_that_it_has_too_little_history():
    evaluate_next()
    assert "Too little history" in latest_scores(timezone.now())[0].verdict


def test_an_evaluation_that_crashes_is_reported_and_not_repeated(monkeypatch):
    monkeypatch.setattr(evaluating, "sample_holdout", lambda: 1 / 0)
    for _ in range(4):
        evaluate_next.apply()
    assert Failure.objects.get().times == 3
    later = timezone.now() + timedelta(hours=1)
    assert {each.progress for each in latest_scores(later)} == {"The last attempt did not finish."}

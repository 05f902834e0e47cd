"""The `larder` command, whose sweeps for mail and models come every second, not every minute."""

from celery.schedules import schedule
from celery.signals import beat_init

from config.cli import main


@beat_init.connect
def hurry(sender, **kwargs):
    for task in ("recommender.tasks.catch_up", "shop.mail.tasks.send_due_mail"):
        sender.scheduler.schedule[task].schedule = schedule(1)


main()

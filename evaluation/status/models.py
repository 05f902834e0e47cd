from django.db import models
from django.utils.translation import gettext_lazy as _


class Pulse(models.Model):
    """The last sign of life from the scheduler, or from the workers of one queue."""

    source = models.CharField(max_length=100, primary_key=True)
    at = models.DateTimeField()
    # The task that began at that moment. Empty once it has ended.
    task = models.CharField(max_length=200, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.source


class Failure(models.Model):
    """One way in which a task fails. Its message and arguments may be personal, so are not kept."""

    task = models.CharField(max_length=200)
    # The exception's class.
    error = models.CharField(max_length=200)
    times = models.PositiveIntegerField(default=0)
    last_at = models.DateTimeField()

    class Meta:
        ordering = ["-last_at"]
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["task", "error"], name="one_row_a_failure")]

    def __str__(self) -> str:
        return f"{self.task}: {self.error}"


class Subject(models.TextChoices):
    OFFERS = "offers", _("Carts whose five offers hold a purchase")
    FORECAST = "forecast", _("Share of the next order among the ten likeliest products")
    NAVIGATION = "navigation", _("Effort to find a product (lower is better)")


class Evaluation(models.Model):
    """The latest of one subject."""

    subject = models.CharField(max_length=20, choices=Subject, primary_key=True)
    wanted = models.BooleanField(default=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    # An `evaluating.Outcome`, or null if there was too little history.
    outcome = models.JSONField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.subject

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.imports.report import Report


class Subject(models.TextChoices):
    PRODUCTS = "products", _("Products")
    PHOTOS = "photos", _("Photos")
    CUSTOMERS = "customers", _("Customers")
    ORDERS = "orders", _("Past orders")
    PROMOTIONS = "promotions", _("Promotions")


class Stage(models.TextChoices):
    CHECKING = "checking", _("Being checked")
    READY = "ready", _("Ready to import")
    REFUSED = "refused", _("Needs correcting")
    IMPORTING = "importing", _("Being imported")
    DONE = "done", _("Imported")


class DecimalMark(models.TextChoices):
    POINT = "point", _("A point: 1,234.50")
    COMMA = "comma", _("A comma: 1.234,50")


class DateOrder(models.TextChoices):
    DMY = "dmy", _("Day, month, year")
    MDY = "mdy", _("Month, day, year")
    YMD = "ymd", _("Year, month, day")


# The worker has something to do.
WORKING = (Stage.CHECKING, Stage.IMPORTING)


class Upload(models.Model):
    kind = models.CharField(max_length=10, choices=Subject)
    name = models.CharField(max_length=200)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, "+", null=True)
    created_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.CHECKING)
    # Raised with each new way to read the file, so that only what was previewed is imported.
    version = models.PositiveIntegerField(default=1)

    sheet = models.CharField(_("sheet"), max_length=200, blank=True)
    decimal_mark = models.CharField(
        _("decimal mark"), max_length=5, choices=DecimalMark, blank=True
    )
    date_order = models.CharField(_("order of dates"), max_length=3, choices=DateOrder, blank=True)
    mapping = models.JSONField(default=dict, blank=True)
    outcome = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ["-pk"]
        # What it imports decides who may see it.
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def working(self) -> bool:
        return self.stage in WORKING

    @property
    def report(self) -> Report:
        return Report(**self.outcome)

    def content(self) -> bytes:
        return b"".join(self.parts.order_by("pk").values_list("data", flat=True).iterator(1))


class Part(models.Model):
    """A file is kept in the database, which every worker reaches and no visitor is served from."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    data = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Part of {self.upload_id}"


class Progress(models.Model):
    """A row of its own, since the upload's is locked while the work lasts."""

    upload = models.OneToOneField(Upload, models.CASCADE, primary_key=True)
    percent = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.percent}%"


class SavedMapping(models.Model):
    """How the last imported file with these headings was read."""

    kind = models.CharField(max_length=10, choices=Subject)
    fingerprint = models.CharField(max_length=64)
    mapping = models.JSONField()
    used_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["kind", "fingerprint"], name="one_mapping_a_layout")
        ]

    def __str__(self) -> str:
        return self.fingerprint

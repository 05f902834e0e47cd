from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Self

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import JSONArray, Lower, Now
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from shop.catalogue.allergens import Declaration, allergens_field
from shop.catalogue.diets import DietFacts
from shop.catalogue.models.groupings import Brand, Category
from shop.core.fields import MoneyField, percent_field

MAX_TYPE_NAME = 100
MAX_PIECES = 999
MAX_GRAMS = 100_000


class ProductTypeQuerySet(models.QuerySet["ProductType"]):
    def unused(self) -> Self:
        return self.exclude(
            models.Exists(Product.objects.filter(type=models.OuterRef("pk")))
        ).exclude(models.Exists(Product.objects.filter(mined_type=models.OuterRef("pk"))))


class ProductType(models.Model):
    """Products that stand in for each other, such as "Bananas" or "Whole milk"."""

    name = models.CharField(max_length=MAX_TYPE_NAME)
    # The miner's label for it, which renaming leaves alone. Empty if only admins have used it.
    mined_as = models.CharField(max_length=MAX_TYPE_NAME, blank=True, editable=False)

    objects = ProductTypeQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="product_type_name_unique",
                violation_error_message=_("There is already a type of this name."),
            )
        ]

    def __str__(self) -> str:
        return self.name


class SoldBy(models.TextChoices):
    PIECE = "piece", _("piece")
    WEIGHT = "weight", _("weight, priced per kg")
    POUND = "lb", _("weight, priced per pound")


# The quantity that a price is for. A pound is a whole number of grams, so that one pound of
# something costs exactly its price.
PRICED_PER: dict[str, int] = {SoldBy.PIECE: 1, SoldBy.WEIGHT: 1000, SoldBy.POUND: 454}
USUAL_STEP: dict[str, int] = {SoldBy.PIECE: 1, SoldBy.WEIGHT: 250, SoldBy.POUND: 227}


class ProductQuerySet(models.QuerySet["Product"]):
    def for_pricing(self) -> Self:
        """With all that a tile or a price needs, in the same query."""
        changes = PriceChange.objects.filter(product=models.OuterRef("pk")).order_by()
        pairs = changes.values(pair=JSONArray("changed_at", "old_price"))
        return self.select_related("brand").annotate(price_pairs=ArraySubquery(pairs))


class Product(DietFacts):
    """Never deleted, since orders refer to it: it is taken off sale instead."""

    sku = models.CharField(_("SKU"), max_length=64, unique=True)
    name = models.CharField(max_length=200)
    brand = models.ForeignKey(Brand, models.PROTECT, null=True, blank=True)
    category = models.ForeignKey(Category, models.PROTECT, null=True, blank=True)
    type = models.ForeignKey(
        ProductType,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="corrected_products",
        verbose_name=_("corrected type"),
        help_text=_("Products of a type stand in for each other. Empty to use the automatic one."),
    )
    mined_type = models.ForeignKey(
        ProductType,
        models.PROTECT,
        null=True,
        editable=False,
        related_name="mined_products",
        verbose_name=_("automatic type"),
    )
    description = models.TextField(blank=True, max_length=10_000)
    barcode = models.CharField(max_length=32, blank=True)
    on_sale = models.BooleanField(default=True)
    # While it is set, nothing puts the product on sale.
    recalled = models.BooleanField(default=False, editable=False)

    sold_by = models.CharField(max_length=6, choices=SoldBy, default=SoldBy.PIECE)
    price = MoneyField(help_text=_("For one piece, one kg or one pound."))
    tax_rate = percent_field(
        _("tax rate (%)"), null=True, blank=True, help_text=_("Empty for the standard rate.")
    )
    size = models.CharField(
        max_length=40, blank=True, help_text=_("Gives the unit price: 500 g, 6 x 330 ml, 12 ct.")
    )
    portion = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_GRAMS)],
        help_text=_("Grams that one tap adds of weighed goods. Empty for 250 g or half a pound."),
    )

    stock = models.PositiveIntegerField(
        _("on hand"),
        null=True,
        blank=True,
        help_text=_("Pieces or grams, including those reserved. Empty if you do not track it."),
    )
    reserved = models.PositiveBigIntegerField(
        default=0, editable=False, help_text=_("What open orders hold.")
    )

    photo = models.ImageField(blank=True)
    thumbnail = models.ImageField(blank=True, editable=False)
    # The file name that an import gave for its photo, by which a ZIP of photos is matched.
    photo_name = models.CharField(max_length=255, default="", db_default="", editable=False)
    ingredients = models.TextField(blank=True, max_length=10_000)
    labels = ArrayField(
        models.CharField(max_length=60),
        default=list,
        blank=True,
        help_text=_("Separated by commas: Organic, Vegan."),
    )
    attributes = models.JSONField(default=dict, blank=True)
    contains = allergens_field(_("contains"))
    may_contain = allergens_field(_("may contain"))
    allergens_complete = models.BooleanField(
        _("this is the whole allergen declaration"),
        default=False,
        help_text=_("Until you tick this, every other allergen is shown as unknown."),
    )
    min_age = models.PositiveSmallIntegerField(
        _("minimum age"), null=True, blank=True, validators=[MaxValueValidator(99)]
    )

    # The catalogue revision that last changed this product's listing.
    revision = models.PositiveBigIntegerField(default=0, editable=False, db_index=True)
    # Kept by a trigger, for clients that sync.
    changed_at = models.DateTimeField(db_default=Now(), editable=False)

    objects = ProductQuerySet.as_manager()

    price_pairs: Sequence[tuple[str, int]]
    # Whether one household has had it before: see `shop.orders.received.products_for`.
    familiar = False

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(recalled=True, on_sale=True), name="recalled_is_off_sale"
            )
        ]
        indexes = [
            models.Index(
                fields=["id"],
                condition=models.Q(on_sale=True, stock__lte=models.F("reserved")),
                name="products_sold_out",
            )
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.sku})"

    def get_absolute_url(self) -> str:
        return reverse("product", args=[self.pk])

    def clean(self) -> None:
        if self.recalled and self.on_sale:
            raise ValidationError({"on_sale": _("It is recalled. Lift the recall first.")})
        if self.pk and not (stored := Product.objects.get(pk=self.pk)).can_be_sold_by(self.sold_by):
            message = _("Orders count this product by %s. Add it as a new product instead.")
            raise ValidationError({"sold_by": message % stored.get_sold_by_display()})

    def can_be_sold_by(self, sold_by: str) -> bool:
        """Pieces cannot become grams, or grams pieces, under the orders that count them."""
        same = self.weighed == (sold_by != SoldBy.PIECE)
        counted = (self.order_lines, self.supplies, self.regulars)
        return same or not any(rows.exists() for rows in counted)

    @property
    def brand_name(self) -> str:
        return self.brand.name if self.brand else ""

    @property
    def title(self) -> str:
        """Enough to tell it from its neighbours."""
        brand = "" if self.brand_name in self.name else self.brand_name
        size = "" if self.name.endswith((f" {self.size}", f"({self.size})")) else self.size
        return ", ".join(filter(None, [f"{brand} {self.name}".strip(), size]))

    @property
    def weighed(self) -> bool:
        return self.sold_by != SoldBy.PIECE

    @property
    def per(self) -> int:
        return PRICED_PER[self.sold_by]

    @property
    def step(self) -> int:
        return (self.weighed and self.portion) or USUAL_STEP[self.sold_by]

    @property
    def max_quantity(self) -> int:
        return MAX_GRAMS if self.weighed else MAX_PIECES

    @property
    def available(self) -> int:
        """The most that one more order can have."""
        if not self.on_sale:
            return 0
        if self.stock is None:
            return self.max_quantity
        return max(0, min(self.max_quantity, self.stock - self.reserved))

    @property
    def declaration(self) -> Declaration:
        return Declaration(self.contains, self.may_contain, self.allergens_complete)

    @property
    def old_prices(self) -> list[tuple[datetime, int]]:
        """Needs `for_pricing`."""
        return [(datetime.fromisoformat(ended), price) for ended, price in self.price_pairs]

    def tax_rate_or(self, standard: Decimal) -> Decimal:
        return Decimal(standard if self.tax_rate is None else self.tax_rate)


class PriceChange(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="price_changes")
    changed_at = models.DateTimeField()
    old_price = MoneyField()
    new_price = MoneyField()

    class Meta:
        ordering = ["-changed_at"]

    def __str__(self) -> str:
        return f"{self.changed_at:%Y-%m-%d}"

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.statements import statement


class Cart(models.Model):
    """A household's, or a guest's, whose session holds its id."""

    household = models.OneToOneField(Household, models.CASCADE, null=True, blank=True)
    codes = ArrayField(models.CharField(max_length=40), default=list, blank=True)
    # Raised when the cart becomes an order, so that one filling can be ordered only once.
    generation = models.PositiveIntegerField(default=0)
    # The keys of its latest taps, so that one that is sent again counts once.
    taps = ArrayField(models.BigIntegerField(), default=list, db_default=[], blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Cart {self.pk}"

    def quantities(self) -> dict[int, int]:
        return dict(_quantities_in(self.pk))


class CartLine(models.Model):
    cart = models.ForeignKey(Cart, models.CASCADE, related_name="lines", db_index=False)
    product = models.ForeignKey(Product, models.CASCADE, related_name="cart_lines")
    quantity = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cart", "product"], name="one_line_a_product"),
            models.CheckConstraint(condition=models.Q(quantity__gt=0), name="cart_line_not_empty"),
        ]

    def __str__(self) -> str:
        return f"{self.quantity} of {self.product}"


@statement
def _quantities_in(cart_id: int) -> models.QuerySet[CartLine, tuple[int, int]]:
    return CartLine.objects.filter(cart=cart_id).order_by("pk").values_list("product", "quantity")

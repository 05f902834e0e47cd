import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.db import models, transaction
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.catalogue.allergens import allergens_field
from shop.catalogue.diets import Diet, Sensitive, choices_field
from shop.catalogue.screen import Choices, Screen
from shop.catalogue.snapshot import Catalogue
from shop.core.errors import Refusal
from shop.core.locks import lock

# Leaves out the rows that only remember a household: see `merged_into` and `erased`.
PRESENT = models.Q(merged_into=None, erased=False)


def new_reference() -> str:
    return f"H-{secrets.token_hex(6)}"


class SubstituteChoices(models.Model):
    """An order's, and its household's, which the next order starts with."""

    allow_substitutes = models.BooleanField(default=True, db_default=True)
    # Ids of the products that are to be left out rather than replaced.
    never_substitute = ArrayField(
        models.BigIntegerField(), default=list, db_default=[], editable=False
    )

    class Meta:
        abstract = True

    def allows_substitute(self, product_id: int) -> bool:
        return self.allow_substitutes and product_id not in self.never_substitute


class Household(SubstituteChoices):
    """Who the shop learns about. It may have several accounts, or only imported history."""

    reference = models.CharField(
        max_length=100,
        unique=True,
        default=new_reference,
        help_text=_("Its name in the household column of files."),
    )
    name = models.CharField(_("name"), max_length=200, blank=True, default="", db_default="")
    email = models.EmailField(
        _("imported email address"),
        blank=True,
        default="",
        db_default="",
        db_index=True,
        help_text=_("Whoever verifies this address receives the household's history."),
    )
    # An imported number that came without an address.
    phone = models.CharField(_("phone"), max_length=30, blank=True, default="", db_default="")
    # Once its orders have moved to another, whose member can take them along on leaving.
    merged_into = models.ForeignKey("self", models.CASCADE, "aliases", null=True, editable=False)
    brought_by = models.ForeignKey("User", models.SET_NULL, "+", null=True, editable=False)
    # It only holds the orders of a deleted account, for the books.
    erased = models.BooleanField(default=False, db_default=False, editable=False)
    # Whether the shop may learn from its orders. `shop.privacy` switches it.
    personalised = models.BooleanField(default=True, db_default=True, editable=False)
    allergens = allergens_field(_("allergens to warn about"))
    diets = choices_field(Diet, _("diets"))
    sensitive_opt_ins = choices_field(Sensitive, _("sensitive goods that may be suggested"))
    # Ids of the products that it asked not to have suggested. Every page needs them.
    unwanted = ArrayField(models.BigIntegerField(), default=list, editable=False)
    # Ids of the promotions that it dismissed, oldest first.
    dismissed_offers = ArrayField(
        models.BigIntegerField(), default=list, db_default=[], editable=False
    )
    # Raised with every change to what is known of its purchases: see `record_evidence`.
    revision = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="imported_email_is_lower_case"
            )
        ]

    def __str__(self) -> str:
        return self.reference

    def screen(self, catalogue: Catalogue) -> Screen:
        choices = Choices(tuple(self.allergens), tuple(self.diets), tuple(self.sensitive_opt_ins))
        return Screen(catalogue, choices, self.unwanted)


class UserManager(BaseUserManager["User"]):
    @transaction.atomic
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        if "household" not in fields:
            fields["household"] = Household.objects.create()
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(_("email address"), unique=True)
    household = models.ForeignKey(Household, models.PROTECT, related_name="members")
    is_staff = models.BooleanField(_("can use the admin"), default=False)
    is_active = models.BooleanField(_("can sign in"), default=True)
    date_joined = models.DateTimeField(default=timezone.now, editable=False)
    member_since = models.DateTimeField(default=timezone.now, editable=False)
    # Not a flag, so that an address that staff change is unverified by itself.
    verified_email = models.EmailField(blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("account")
        constraints = [
            models.CheckConstraint(
                condition=models.Q(email=Lower("email")), name="email_is_lower_case"
            )
        ]

    def clean(self) -> None:
        self.email = self.email.lower()

    @property
    def is_verified(self) -> bool:
        return self.verified_email == self.email

    def move_to(self, household: Household) -> None:
        self.household, self.member_since = household, timezone.now()
        self.save(update_fields=["household", "member_since"])


def lock_account(user: User) -> User:
    if not (found := lock(User.objects.filter(pk=user.pk))):
        raise Refusal("no_account", str(_("This account has been deleted.")))
    return found[0]


def account_of(request: HttpRequest) -> User:
    """For views that require a sign-in."""
    assert isinstance(request.user, User)
    return request.user


def household_of(request: HttpRequest) -> Household:
    return account_of(request).household

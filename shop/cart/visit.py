"""What one request knows of its shopper. Each part is read once, and only if it is needed."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.functional import SimpleLazyObject, cached_property
from django.utils.translation import gettext as _

from shop.accounts.models import Household, User
from shop.cart.contents import Contents
from shop.cart.models import Cart
from shop.cart.services import adopt_cart
from shop.catalogue.models import Product
from shop.catalogue.screen import Screen
from shop.core.statements import first, statement
from shop.promotions.future import previewed_moment
from shop.promotions.till import Till

GUEST_CART = "cart"

T = TypeVar("T")


class Visit:
    def __init__(
        self,
        household: Household | None,
        now: datetime,
        session: SessionBase | None = None,
        *,
        as_of: datetime | None = None,
    ) -> None:
        """Only a guest needs a session, so a task can visit for a household."""
        self.household, self.now = household, now
        # The moment that staff are previewing. Only the till follows it: `now` stays the clock's,
        # so nothing is ever ordered at another day's prices.
        self.as_of = as_of
        self.session: SessionBase | dict[str, Any] = {} if session is None else session
        self._parts: dict[object, Any] = {}

    @classmethod
    def of(cls, request: HttpRequest) -> "Visit":
        """The same one each time for a request, as Django has it or as the API has wrapped it."""
        request = getattr(request, "_request", request)
        if "visit" not in vars(request):
            household = getattr(request.user, "household", None)
            now = timezone.now()
            as_of = previewed_moment(request, now)
            vars(request)["visit"] = cls(household, now, request.session, as_of=as_of)
        visit: Visit = vars(request)["visit"]
        return visit

    def part(self, kind: Callable[["Visit"], T]) -> T:
        """`kind(self)`, made once: how the layers above keep what they know of this visit."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        part: T = self._parts[kind]
        return part

    def end(self) -> None:
        """Its parts hold megabytes of arrays, in cycles that the collector is slow to find."""
        self._parts.clear()
        for name in ("till", "screen", "contents"):
            vars(self).pop(name, None)

    @property
    def is_preview(self) -> bool:
        """No shopper sees this visit, so it counts toward no result."""
        return self.as_of is not None

    @cached_property
    def till(self) -> Till:
        return Till(self.as_of or self.now, self.household.pk if self.household else None)

    @cached_property
    def today(self) -> date:
        """By the shop's clock."""
        return self.till.shop.day_of(self.now)

    @cached_property
    def cart(self) -> Cart | None:
        if self.household:
            return first(_households_cart(self.household.pk))
        pk = self.session.get(GUEST_CART)
        return first(_guests_cart(pk)) if pk else None

    def open_cart(self) -> Cart:
        """The cart, made now if this is its first change: looking around stores nothing."""
        if self.cart is None:
            if self.household:
                self.cart = Cart.objects.get_or_create(household=self.household)[0]
            else:
                self.cart = Cart.objects.create()
                self.session[GUEST_CART] = self.cart.pk
        return self.cart

    @cached_property
    def contents(self) -> Contents:
        return Contents.of(self.cart, self.till, self.screen)

    def may_suggest(self, product: Product) -> bool:
        """Everything that the shop puts forward unasked passes this."""
        return product.available > 0 and self.screen.welcomes(product)

    @cached_property
    def screen(self) -> Screen:
        catalogue = self.till.catalogue
        return self.household.screen(catalogue) if self.household else Screen(catalogue)


@statement
def _households_cart(household_id: int) -> QuerySet[Cart]:
    return Cart.objects.filter(household=household_id)


@statement
def _guests_cart(pk: int) -> QuerySet[Cart]:
    return Cart.objects.filter(pk=pk, household=None)


def visit_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if visit := vars(request).get("visit"):
            visit.end()
        return response

    return middleware


def visit_context(request: HttpRequest) -> dict[str, object]:
    return {"visit": SimpleLazyObject(lambda: Visit.of(request))}


@receiver(user_logged_in)
def keep_guest_cart(request: HttpRequest, user: User, **kwargs: Any) -> None:
    guest_cart_id = request.session.pop(GUEST_CART, None)
    if guest_cart_id and (left_out := adopt_cart(guest_cart_id, user.household_id)):
        text = _("Your cart is full. Products that you chose as a guest and that did not fit: %d.")
        messages.warning(request, text % left_out)

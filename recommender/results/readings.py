"""A trial's weekly reading: each household's orders since it joined, compared between groups."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Sum
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from recommender.arrays import Floats
from recommender.results.models import WEEK, Participant, Trial
from recommender.results.sales import UNSOLD
from recommender.results.statistics import Estimate, compare
from shop.core.current import current_shop
from shop.orders.models import Discount, Order, OrderLine
from shop.pricing.terms import PRODUCT_KINDS

# What a household bought for this long before the trial foretells what it buys during it.
BEFORE = timedelta(weeks=12)


@dataclass(frozen=True)
class Measure:
    name: str
    title: StrOrPromise
    # It is all households' `amount` over their `base`.
    amount: str
    base: str
    foretold_by: str
    is_money: bool


PRIMARY = Measure(
    "offers_bought",
    _("Products bought on offer, per household a week"),
    "on_offer",
    "weeks",
    foretold_by="on_offer",
    is_money=False,
)
MEASURES = [
    PRIMARY,
    Measure("spend", _("Spend per household a week"), "spend", "weeks", "spend", True),
    Measure(
        "discount", _("Discount given per household a week"), "discount", "weeks", "discount", True
    ),
    Measure("order_size", _("Spend per order"), "spend", "orders", "order_size", True),
]


@dataclass(frozen=True)
class Reading:
    week: int
    personal_households: int
    plain_households: int
    # By the measure's name. None where there was too little to go on.
    estimates: dict[str, Estimate | None]

    @property
    def households(self) -> int:
        return self.personal_households + self.plain_households

    @property
    def primary(self) -> Estimate | None:
        return self.estimates[PRIMARY.name]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Reading":
        estimates = {name: each and Estimate(**each) for name, each in stored["estimates"].items()}
        return cls(
            stored["week"], stored["personal_households"], stored["plain_households"], estimates
        )


def participants(trial: Trial) -> QuerySet[Participant]:
    return trial.participants.filter(household__personalised=True)


def take_reading(trial: Trial, until: datetime) -> Reading:
    joined = dict(
        participants(trial).filter(joined_at__lt=until).values_list("household", "joined_at")
    )
    ids, first_day = list(joined), current_shop().day_of(trial.started_at)
    orders = Order.objects.filter(household__participations__trial=trial).exclude(status__in=UNSOLD)
    since_joining = Participant.objects.filter(
        trial=trial, household=OuterRef("household"), joined_at__lte=OuterRef("placed_at")
    )
    during = _totals(orders.filter(Exists(since_joining), placed_at__lt=until), ids)
    during["weeks"] = np.array([(until - moment) / WEEK for moment in joined.values()])
    before = _totals(orders.filter(day__gte=first_day - BEFORE, day__lt=first_day), ids)
    before["order_size"] = before["spend"] / np.maximum(before["orders"], 1)

    is_plain = np.array([trial.is_plain(pk) for pk in ids], np.bool_)

    def estimate(measure: Measure) -> Estimate | None:
        # Imported history has no discounts, and may have no prices, but it does have lines.
        earlier = np.column_stack([before[measure.foretold_by], before["lines"]])
        return compare(during[measure.amount], during[measure.base], earlier, is_plain)

    return Reading(
        week=(until - trial.started_at) // WEEK,
        personal_households=int((~is_plain).sum()),
        plain_households=int(is_plain.sum()),
        estimates={each.name: estimate(each) for each in MEASURES},
    )


def _totals(orders: QuerySet[Order], household_ids: list[int]) -> dict[str, Floats]:
    """As ordered: what the shelves then lacked is not the ranking's doing."""
    heads = orders.order_by().values_list("household")
    offered = Discount.objects.filter(line=OuterRef("pk"), promotion__kind__in=PRODUCT_KINDS)
    lines = OrderLine.objects.filter(order__in=orders).order_by().values_list("order__household")
    sums = {
        "orders": heads.annotate(sum=Count("pk")),
        "spend": heads.annotate(sum=Sum(F("subtotal") - F("discount"))),
        "discount": heads.annotate(sum=Sum("discount")),
        "lines": lines.annotate(sum=Count("pk")),
        "on_offer": lines.filter(Exists(offered)).annotate(sum=Count("pk")),
    }
    by_household = {name: dict(rows) for name, rows in sums.items()}
    return {
        name: np.array([found.get(pk, 0) for pk in household_ids], np.float64)
        for name, found in by_household.items()
    }

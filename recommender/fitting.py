"""Fitting and saving. Stale is a query, so a model catches up even if a message is lost."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.dispatch import Signal

from recommender.arrays import pack
from recommender.history import load_corrections, load_purchases, load_received
from recommender.household import fit_household, fit_shop
from recommender.knowledge import (
    SETTINGS,
    SHOP_FIT,
    current_knowledge,
    read_checkpoint,
)
from recommender.models import StoredHouseholdFit, StoredShopFit
from recommender.outlook import weekly_packs
from recommender.promotionrank.copurchases import CoPurchases
from recommender.promotionrank.inputs import as_pool_types
from recommender.type_assignment import assign_types
from shop.accounts.evidence import HISTORY
from shop.accounts.models import Household
from shop.catalogue.snapshot import current_catalogue
from shop.core.current import current_shop, open_shop
from shop.core.locks import lock
from shop.core.models import Revision

# Sent inside the transaction that saves a fit, with `household_id`, `catalogue` and `demand`.
household_refitted = Signal()


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def shop_is_stale(today: date) -> bool:
    """At once after an import of history or a change of types; after orders, once a day."""
    is_retyped = current_knowledge().is_retyped  # first, as it discards an unreadable fit
    stored = StoredShopFit.objects.defer("population", "co_purchases").last()
    return (
        stored is None
        or is_retyped
        or stored.history_revision != current_shop().revision(HISTORY)
        or monday_of(stored.fitted_on) != monday_of(today)
        or (stored.fitted_on != today and stored.evidence != _evidence())
    )


def refit_shop(today: date) -> None:
    assign_types()
    # Read first: evidence that arrives during the fit must leave it stale.
    settings, evidence = current_shop(), _evidence()
    purchases = load_purchases(current_catalogue()).until(today.toordinal())
    shop = fit_shop(purchases, today.toordinal(), SETTINGS)
    types = as_pool_types(purchases.type_ids)
    co_purchases = CoPurchases.fit(
        purchases.household_ids, purchases.order_ids, types, purchases.product_ids
    )
    with transaction.atomic():
        version = Revision.objects.advance(SHOP_FIT)
        # Only one that was saved meanwhile can know more: evidence also falls, with an erasure.
        meanwhile = StoredShopFit.objects.filter(version__gt=settings.revision(SHOP_FIT))
        if meanwhile.filter(evidence__gt=evidence, fitted_on=today).exists():
            transaction.set_rollback(True)
            return
        StoredShopFit.objects.all().only("pk").delete()
        StoredShopFit.objects.create(
            version=version,
            fitted_on=today,
            evidence=evidence,
            history_revision=settings.revision(HISTORY),
            population=pack(shop.to_arrays()),
            co_purchases=pack(co_purchases.to_arrays()),
        )


def stale_households(today: date) -> QuerySet[Household]:
    """A household at revision 0 has never bought anything, and needs no fit."""
    return Household.objects.filter(revision__gt=0, personalised=True).exclude(
        pk__in=StoredHouseholdFit.objects.filter(
            revision=F("household__revision"),
            shop_version=current_shop().revision(SHOP_FIT),
            week=monday_of(today),
        ).values("pk")
    )


def refit_household(household_id: int, today: date) -> None:
    """Does nothing if its fit is current, so it is safe to ask twice."""
    with open_shop():
        knowledge = current_knowledge()
        stamp = (
            Household.objects.filter(pk=household_id, revision__gt=0, personalised=True)
            .values_list(
                "revision", "fit__revision", "fit__shop_version", "fit__week", "fit__particles"
            )
            .first()
        )
    if stamp is None or stamp[1:4] == (stamp[0], knowledge.version, monday_of(today)):
        return
    revision = stamp[0]
    ordered = load_purchases(knowledge.catalogue, household_id)
    fit, checkpoint = fit_household(
        knowledge.shop,
        ordered,
        today.toordinal(),
        SETTINGS,
        seed=household_id,
        corrections=load_corrections(knowledge.catalogue, household_id),
        checkpoint=read_checkpoint(stamp[4]),
        received=load_received(knowledge.catalogue, household_id, ordered),
    )
    with transaction.atomic():
        if not lock(Household.objects.filter(pk=household_id, revision=revision)):
            return  # it has newer evidence, and stays stale for the fit that reads it
        newer = StoredHouseholdFit.objects.filter(shop_version__gt=knowledge.version)
        if newer.filter(pk=household_id, revision=revision).exists():
            return
        StoredHouseholdFit(
            household_id=household_id,
            revision=revision,
            shop_version=knowledge.version,
            week=monday_of(today),
            arrays=pack(fit.to_arrays()) if fit else b"",
            particles=pack(checkpoint.to_arrays()) if checkpoint else b"",
            weekly_packs=weekly_packs(fit) if fit else b"",
        ).save()
        household_refitted.send(
            Household,
            household_id=household_id,
            catalogue=knowledge.catalogue,
            demand=knowledge.demand(fit),
        )


def _evidence() -> int:
    total: int = Household.objects.aggregate(total=Sum("revision", default=0))["total"]
    return total

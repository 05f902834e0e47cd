"""Building, saving and reading editions. One that is missing or unreadable leaves the shared."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from navigation.models import SharedTree, StoredTree
from navigation.tree import Baseline, Edition, Facets, Tree
from recommender.arrays import Floats, UnreadableArraysError, pack, unpack
from recommender.fitting import household_refitted
from recommender.knowledge import Knowledge, current_knowledge
from recommender.models import StoredHouseholdFit
from shop.accounts.models import Household
from shop.catalogue.snapshot import Catalogue, catalogue_cache
from shop.core.signals import process_started
from shop.core.statements import first, statement

logger = logging.getLogger(__name__)

# How long a tree is kept for the visits that began before it was replaced.
GRACE = timedelta(hours=12)
MAX_TREES = 50  # of one household, however often its evidence changes


@dataclass(frozen=True, eq=False)
class Served:
    """An edition over one catalogue. `tree_id` is 0 for the shared one."""

    version: int
    tree_id: int
    facets: Facets
    baseline: Baseline
    edition: Edition

    @cached_property
    def demand(self) -> Floats:
        return self.edition.taste.demand(self.baseline)

    def tree(self, lift: Floats | None = None) -> Tree:
        return Tree(self.facets, self.demand, plan=self.edition.plan, lift=lift)


def shared_tree(knowledge: Knowledge, version: int | None = None) -> Served:
    """Of that version if it is still kept, and else the newest."""
    if version is not None and version != knowledge.version:
        return _stored_shared(knowledge.catalogue, version) or _newest_shared(knowledge)
    return _newest_shared(knowledge)


def own_tree(knowledge: Knowledge, household_id: int, tree_id: int = 0) -> Served | None:
    """That edition of the household's if it is still kept, and else its newest."""
    stored = first(_stored_tree(household_id, tree_id))
    if stored is None:
        return None
    try:
        edition = _edition(bytes(stored.edition))
    except UnreadableArraysError:
        logger.error("%s is unreadable, and will be built again.", stored)
        stored.delete()
        StoredHouseholdFit.objects.mark_stale([household_id])
        return None
    shared = shared_tree(knowledge, stored.version)
    return Served(shared.version, stored.pk, shared.facets, shared.baseline, edition)


@statement
def _stored_tree(household_id: int, tree_id: int) -> QuerySet[StoredTree]:
    trees = StoredTree.objects.filter(fit=household_id).alias(asked_for=Q(pk=tree_id))
    return trees.order_by("-asked_for", "-pk")[:1]


@receiver(household_refitted)
def rebuild_tree(household_id: int, catalogue: Catalogue, demand: Floats, **kwargs: Any) -> None:
    trees = StoredTree.objects.filter(fit=household_id)
    if StoredHouseholdFit.objects.filter(pk=household_id, arrays=b"").exists():
        trees.delete()  # the shop has been told to forget, and no visit is worth waiting for
        return
    shared = shared_tree(current_knowledge())
    baseline = shared.baseline.over(catalogue.ids, catalogue.type_ids)
    # The order of the aisles must not give away what the household buys of a sensitive kind.
    withheld = Household.objects.get(pk=household_id).screen(catalogue).withheld
    demand = np.where(withheld, np.minimum(demand, baseline.shares), demand)
    edition = Edition.build(catalogue.index(Facets), baseline, demand)
    trees.create(fit_id=household_id, version=shared.version, edition=pack(edition.to_arrays()))
    _long_replaced(trees).delete()
    trees.filter(pk__in=trees.order_by("-pk")[MAX_TREES:]).delete()


@receiver(process_started)
def load_shared_tree(**kwargs: Any) -> None:
    shared_tree(current_knowledge())


@catalogue_cache()
def _newest_shared(knowledge: Knowledge) -> Served:
    """The first process to need it saves it. Before any fit there is nothing to keep."""
    catalogue, version = knowledge.catalogue, knowledge.version
    if version and (stored := _read_shared(catalogue, version)):
        return stored
    facets = catalogue.index(Facets)
    baseline = Baseline(catalogue.ids, catalogue.type_ids, knowledge.population_demand)
    edition = Edition.shared(facets, baseline)
    if version:
        row = SharedTree(version, pack(baseline.to_arrays()), pack(edition.to_arrays()))
        SharedTree.objects.bulk_create([row], ignore_conflicts=True)
        in_use = StoredTree.objects.values("version")
        _long_replaced(SharedTree.objects.all()).exclude(pk__in=in_use).delete()
    return Served(version, 0, facets, baseline, edition)


def _read_shared(catalogue: Catalogue, version: int) -> Served | None:
    stored = SharedTree.objects.filter(pk=version).first()
    if stored is None:
        return None
    try:
        baseline = Baseline.from_arrays(unpack(stored.baseline))
        edition = _edition(bytes(stored.edition))
    except UnreadableArraysError:
        logger.error("%s is unreadable, and is discarded.", stored)
        stored.delete()
        return None
    baseline = baseline.over(catalogue.ids, catalogue.type_ids)
    return Served(version, 0, catalogue.index(Facets), baseline, edition)


_stored_shared = catalogue_cache(maxsize=2)(_read_shared)


@lru_cache(maxsize=128)
def _edition(data: bytes) -> Edition:
    """A visit reads the same bytes on every page."""
    return Edition.from_arrays(unpack(data))


def _long_replaced(trees: QuerySet[Any]) -> QuerySet[Any]:
    settled = trees.filter(built_at__lt=timezone.now() - GRACE).order_by("-pk").values("pk")
    return trees.filter(pk__lt=settled[:1]).only("pk")

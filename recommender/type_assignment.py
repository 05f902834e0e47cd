"""Gives the shop's products the types that `product_types` mines."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from django.db import transaction
from django.db.models import Max

from recommender.product_types import mine_types
from shop.catalogue.models import Product, ProductType
from shop.catalogue.snapshot import CATALOGUE, Catalogue, current_catalogue
from shop.catalogue.type_directory import TypeDirectory
from shop.core.current import current_shop
from shop.core.locks import lock, lock_one
from shop.core.models import Revision

# Its number is the last catalogue revision whose products all have their mined types.
TYPED = "product types"


def assign_types() -> int:
    """Mine and save. Returns how many products' mined types changed.

    An enclosing `open_shop` block goes on seeing the catalogue as it was when the block began.
    """
    catalogue = current_catalogue()
    if _is_typed(catalogue):
        return 0
    return _save(_mine(catalogue), catalogue.revision)


def typed(catalogue: Catalogue) -> Catalogue:
    """The catalogue as `assign_types` would leave it, with nothing saved.

    Types that are not stored yet get ids that mean nothing outside the result.
    """
    if _is_typed(catalogue):
        return catalogue
    labels, directory = _mine(catalogue), TypeDirectory()
    first_free = (ProductType.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    types = {"": (0, "")}
    for unsaved_id, label in enumerate(sorted(set(labels.values()) - {""}), first_free):
        stored = directory.find_mined(label)
        types[label] = (stored.pk, stored.name) if stored else (unsaved_id, label)
    corrected = set(Product.objects.exclude(type=None).values_list("pk", flat=True))
    listings = []
    for listing in catalogue.listings:
        type_id, name = types[labels[listing.id]]
        keep = listing.id in corrected
        listings.append(listing if keep else replace(listing, type_id=type_id, type_name=name))
    return Catalogue(catalogue.revision, tuple(listings), catalogue.shelves)


def _is_typed(catalogue: Catalogue) -> bool:
    typed_since = Revision.objects.filter(subject=TYPED, number__gte=catalogue.revision)
    return not catalogue.listings or typed_since.exists()


def _mine(catalogue: Catalogue) -> dict[int, str]:
    language = current_shop().language
    return dict(zip(catalogue.rows, mine_types(catalogue.listings, language), strict=True))


@transaction.atomic
def _save(labels: Mapping[int, str], mined_revision: int) -> int:
    """Writes only `mined_type`, which nothing else edits, so no edit made while mining is lost."""
    edited_meanwhile = lock_one(Revision.objects.all(), CATALOGUE).number != mined_revision
    ids = TypeDirectory().mined(sorted(set(labels.values()) - {""}))
    moves: defaultdict[int | None, list[int]] = defaultdict(list)
    for pk, type_id in Product.objects.values_list("pk", "mined_type"):
        if pk in labels and ids.get(labels[pk]) != type_id:
            moves[ids.get(labels[pk])].append(pk)
    moved = [pk for pks in moves.values() for pk in pks]
    revision = Revision.objects.advance(CATALOGUE) if moved else mined_revision
    lock(Product.objects.filter(pk__in=moved).only("pk"))
    for mined_type, pks in moves.items():
        Product.objects.filter(pk__in=pks).update(mined_type=mined_type, revision=revision)
    # A type that an admin added stays, as they may be about to use it.
    ProductType.objects.exclude(mined_as="").unused().delete()
    typed_revision = mined_revision if edited_meanwhile else revision
    Revision.objects.update_or_create(subject=TYPED, defaults={"number": typed_revision})
    return len(moved)

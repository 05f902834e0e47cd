"""Search and list matching, for one shopper. All of it raises `TooLongError` past a limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db.models import BigIntegerField, Func, OuterRef, Value
from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.retrieval.completion import complete
from recommender.retrieval.engine import Doubt, Hits
from recommender.retrieval.lists import Entry
from recommender.retrieval.packs import Pack, cover
from recommender.search.engine import engine_for, shop_settings, taste_of
from recommender.search.models import Correction
from recommender.search.services import record_failed_search
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.catalogue.screen import Screen
from shop.orders.received import products_for
from shop.storefront.tiles import Tile

MAX_RESULTS = 960
ALTERNATIVES = 5
# Some of the best matches may be sold out.
CANDIDATES = 8
# More than this many packs or taps is likelier to be a misreading than a wish.
MOST_SURE_STEPS = 24
SUGGESTED_PHRASES = 5
SUGGESTED_PRODUCTS = 4


class Status(StrEnum):
    SURE = "sure"
    DOUBTFUL = "doubtful"
    SOLD_OUT = "sold_out"
    NOT_FOUND = "not_found"


@dataclass
class Option(Tile):
    """A product for an entry. `suggested` covers the entry's amount, if that was `converted`."""

    converted: bool = True
    # Why it is not to be added unseen; empty if it may be.
    doubt: str = ""


@dataclass(frozen=True)
class Match:
    entry: Entry
    hits: Hits
    # Those that can be bought, best first.
    tiles: list[Option]
    # Whether the first is what the household chose for these words before.
    remembered: bool = False

    @property
    def status(self) -> Status:
        if self.tiles:
            return Status.DOUBTFUL if self.tiles[0].doubt else Status.SURE
        return Status.SOLD_OUT if self.hits.total else Status.NOT_FOUND


@dataclass(frozen=True)
class Suggestions:
    phrases: list[str]
    products: list[Tile]


def search(advisor: Advisor, query: str, *, as_typed: bool = False) -> Hits:
    engine = engine_for(advisor.catalogue)
    hits = engine.search(query, taste_of(advisor), MAX_RESULTS, as_typed=as_typed)
    if not hits.total:
        record_failed_search(query, advisor.visit.today)
    return hits


def suggest(advisor: Advisor, start: str) -> Suggestions:
    engine = engine_for(advisor.catalogue)
    screen = advisor.visit.screen
    found = complete(
        engine, start, taste_of(advisor), SUGGESTED_PHRASES, CANDIDATES, screen.welcome
    )
    tiles = advisor.tiles(found.rows)
    if tiles and found.is_named:
        screen = screen.asking_for(tiles[0].product)
    tiles = [tile for tile in tiles if tile.product.available and screen.welcomes(tile.product)]
    return Suggestions(found.phrases, tiles[:SUGGESTED_PRODUCTS])


def match_list(advisor: Advisor, text: str) -> list[Match]:
    """Every entry is kept, found or not. Stores nothing."""
    found = engine_for(advisor.catalogue).match_list(text, taste_of(advisor), CANDIDATES)
    visit, ids = advisor.visit, advisor.catalogue.ids
    wanted = [pk for _entry, hits in found for pk in ids[hits.rows].tolist()]
    products = _candidates(visit, wanted, [entry.key for entry, _hits in found])
    meant = {key: pk for pk, product in products.items() for key in product.meant_by}
    matches = []
    for entry, hits in found:
        doubts = dict(zip(ids[hits.rows].tolist(), hits.doubts, strict=True))
        if own := meant.get(entry.key):
            doubts.pop(own, None)
            doubts = {own: Doubt.NONE, **doubts}
        options = _options(
            visit, entry, {products[pk]: doubts[pk] for pk in doubts if pk in products}
        )
        matches.append(Match(entry, hits, options, bool(options) and options[0].product.pk == own))
    return matches


def _candidates(visit: Visit, ids: Sequence[int], keys: Sequence[str]) -> dict[int, Any]:
    """These products, and those that the household has `meant_by` these keys, in one query."""
    if not keys:
        return {}
    household_id = visit.household.pk if visit.household else 0
    corrections = Correction.objects.filter(household=household_id, key__any=keys)
    corrected = ArraySubquery(corrections.values("product"))
    products = products_for(visit.household).annotate(
        meant_by=ArraySubquery(corrections.filter(product=OuterRef("pk")).values("key"))
    )
    wanted = Func(
        Value(ids, ArrayField(BigIntegerField())),
        corrected,
        function="array_cat",
        output_field=ArrayField(BigIntegerField()),
    )
    return {product.pk: product for product in products.filter(on_sale=True, pk__any=wanted)}


def _options(visit: Visit, entry: Entry, doubts: Mapping[Product, Doubt]) -> list[Option]:
    objections = _objections(visit.screen, doubts)
    options, us = [], shop_settings().us_units
    for product in list(objections)[:ALTERNATIVES]:
        pack = Pack(product.name, product.size, product.step if product.weighed else 0)
        covered = cover(entry, pack, us=us)
        quantity = min(covered.quantity, product.max_quantity)
        option = Option(product, visit, suggested=quantity, converted=covered.converted)
        option.doubt = _doubt(entry, option, doubts[product], objections[product])
        options.append(option)
    return options


def _objections(screen: Screen, doubts: Mapping[Product, Doubt]) -> dict[Product, str]:
    """Those in stock, each with why it may not be added unseen. The unwelcome ones go last."""
    if (named := next(iter(doubts), None)) and not doubts[named]:
        screen = screen.asking_for(named)
    found = {
        product: ""
        if screen.may_add(product, familiar=product.familiar)
        else screen.objection(product)
        for product in doubts
        if product.available
    }
    unwelcome = {product for product in found if found[product] and not screen.welcomes(product)}
    best = next(iter(found), None)
    if best is None or not found[best]:
        return dict(sorted(found.items(), key=lambda pair: pair[0] in unwelcome))
    # Only its like may stand in unseen: a vegetarian's "chicken" is not chicken seasoning.
    for product in found:
        if _type_id(product) != _type_id(best):
            found[product] = found[product] or _("This is the nearest that we may suggest.")
    # Nor does a poorer match go first, if it too needs the shopper's choice.
    order = sorted(found, key=lambda each: (each in unwelcome, bool(found[each] or doubts[each])))
    return {product: found[product] for product in order}


def _type_id(product: Product) -> int | None:
    return product.type_id or product.mined_type_id


def _doubt(entry: Entry, option: Option, doubt: Doubt, objection: str) -> str:
    if entry.is_heading:
        return _("This looks like a heading.")
    if objection:
        return objection
    if doubt is Doubt.SPELLING:
        return _("We guessed at the spelling.")
    if doubt:
        return _("We found nothing quite like it.")
    if option.suggested > MOST_SURE_STEPS * option.product.step:
        return _("That is a lot. Please check the amount.")
    return ""

"""Search and list matching, for one shopper. All of it raises `TooLongError` past a limit."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.retrieval.completion import complete
from recommender.retrieval.engine import Doubt, Hits
from recommender.retrieval.lists import Entry
from recommender.retrieval.packs import Pack, cover
from recommender.search.candidates import load_candidates
from recommender.search.engine import engine_for, taste_of
from recommender.search.services import record_failed_search
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.catalogue.screen import Screen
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
class Candidate:
    """A product that an entry may mean."""

    product: Product
    doubt: Doubt
    # Why it may not be added unseen for this household, and whether it is not even to be suggested.
    objection: str = ""
    unwelcome: bool = False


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
    def sure(self) -> Option | None:
        """What may be added unseen."""
        return self.tiles[0] if self.tiles and not self.tiles[0].doubt else None

    @property
    def status(self) -> Status:
        if self.tiles:
            return Status.SURE if self.sure else Status.DOUBTFUL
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
    engine, visit, ids = engine_for(advisor.catalogue), advisor.visit, advisor.catalogue.ids
    found = engine.match_list(text, taste_of(advisor), CANDIDATES)
    wanted = [pk for _entry, hits in found for pk in ids[hits.rows].tolist()]
    products = load_candidates(visit.household, wanted, [entry.key for entry, _hits in found])
    meant = {key: pk for pk, product in products.items() for key in product.meant_by}
    matches = []
    for entry, hits in found:
        doubts = dict(zip(ids[hits.rows].tolist(), hits.doubts, strict=True))
        if own := meant.get(entry.key):
            doubts.pop(own, None)
            doubts = {own: Doubt.NONE, **doubts}
        candidates = [Candidate(products[pk], doubts[pk]) for pk in doubts if pk in products]
        options = [
            _option(visit, entry, each, us=engine.settings.us_units)
            for each in _screened(visit.screen, candidates)[:ALTERNATIVES]
        ]
        matches.append(Match(entry, hits, options, bool(options) and options[0].product.pk == own))
    return matches


def _screened(screen: Screen, candidates: list[Candidate]) -> list[Candidate]:
    """Those in stock, with the household's objections. The unwelcome ones go last."""
    if candidates and not candidates[0].doubt:
        screen = screen.asking_for(candidates[0].product)
    found = [each for each in candidates if each.product.available]
    for each in found:
        if not screen.may_add(each.product, familiar=each.product.familiar):
            each.objection = screen.objection(each.product)
            each.unwelcome = not screen.welcomes(each.product)
    if not (found and found[0].objection):
        return sorted(found, key=lambda each: each.unwelcome)
    # Only its like may stand in unseen: a vegetarian's "chicken" is not chicken seasoning.
    for each in found:
        if _type_id(each.product) != _type_id(found[0].product):
            each.objection = each.objection or _("This is the nearest that we may suggest.")
    # Nor does a poorer match go first, if it too needs the shopper's choice.
    return sorted(found, key=lambda each: (each.unwelcome, bool(each.objection or each.doubt)))


def _type_id(product: Product) -> int | None:
    return product.type_id or product.mined_type_id


def _option(visit: Visit, entry: Entry, candidate: Candidate, *, us: bool) -> Option:
    product = candidate.product
    pack = Pack(product.name, product.size, product.step if product.weighed else 0)
    covered = cover(entry, pack, us=us)
    quantity = min(covered.quantity, product.max_quantity)
    doubt = _doubt(entry, candidate, quantity)
    return Option(product, visit, suggested=quantity, converted=covered.converted, doubt=doubt)


def _doubt(entry: Entry, candidate: Candidate, quantity: int) -> str:
    if entry.is_heading:
        return _("This looks like a heading.")
    if candidate.objection:
        return candidate.objection
    if candidate.doubt is Doubt.SPELLING:
        return _("We guessed at the spelling.")
    if candidate.doubt:
        return _("We found nothing quite like it.")
    if quantity > MOST_SURE_STEPS * candidate.product.step:
        return _("That is a lot. Please check the amount.")
    return ""

"""Every phase of one ranking, as tables for the admin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.advisor import Advisor
from recommender.offers.board import Board
from recommender.promotionrank.pool import normalise
from recommender.promotionrank.settings import Expansion
from recommender.search.current import keep_as_current
from recommender.search.matching import match_list
from shop.accounts.models import Household
from shop.cart.visit import Visit

MAX_PROMOTIONS = 50


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


def explain_list(
    text: str, method: Expansion, household: Household | None = None, *, with_cart: bool = False
) -> list[Table]:
    """Raises TooLongError. The visit has no session, so the list is forgotten with it."""
    now = timezone.now()
    visit = Visit(household, now, as_of=now)
    if not with_cart:
        visit.cart = None
    advisor = visit.part(Advisor)
    keep_as_current(advisor, match_list(advisor, text))
    return explain(Board(visit, method))


def explain(board: Board) -> list[Table]:
    return [_matches(board), _pool(board), _expansion(board), _scores(board), *_promotions(board)]


def _matches(board: Board) -> Table:
    top, name = slice(board.settings.matches_per_entry), board.advisor.catalogue.type_name
    rows: list[list[object]] = []
    for entry in board.listed:
        types, scores = entry.type_ids[top].tolist(), entry.scores[top]
        matches = zip(types, scores, normalise(scores), strict=True)
        rows += [[entry.words, name(kind), *_numbers(g, share)] for kind, g, share in matches]
    return Table(
        _("Retrieval"),
        _("The best matches of each entry that was understood (Equations 1 and 4)."),
        [_("Entry"), _("Type of the match"), _("Score"), _("Normalised")],
        rows,
    )


def _pool(board: Board) -> Table:
    ranking, name = board.ranking, board.advisor.catalogue.type_name
    pool, in_cart = ranking.intent.pool, ranking.assortment.types[ranking.shopper.cart]
    return Table(
        _("1. Candidate pool"),
        _("The types in the cart and on the list (Equation 5)."),
        [_("Type"), _("From"), _("Relevance")],
        [
            [name(kind), _("Cart") if kind in in_cart else _("List"), *_numbers(relevance)]
            for relevance, kind in sorted(zip(pool.relevance, pool.types, strict=True))[::-1]
        ],
    )


def _expansion(board: Board) -> Table:
    ranking, name = board.ranking, board.advisor.catalogue.type_name
    added, links = slice(len(ranking.intent.pool.types), None), ranking.intent.type_links
    expanded = zip(ranking.expanded.types[added], ranking.expanded.relevance[added], strict=True)
    return Table(
        _("2. Expansion"),
        _("The types that are likely to be missing (Equation 6, 7, or Larder's)."),
        [_("Type"), _("Often bought with"), _("Relevance")],
        [
            [name(kind), name(links.often_with(kind) or 0), *_numbers(relevance)]
            for kind, relevance in expanded
        ],
    )


def _scores(board: Board) -> Table:
    pool, name = board.ranking.expanded, board.advisor.catalogue.type_name
    scores = board.ranking.rank_scores[pool.types]
    return Table(
        _("3. Rank scores"),
        _("Relevance times interest, the highest lift within the pool (Equations 9 and 10)."),
        [_("Type"), _("Relevance"), _("Interest"), _("Rank score")],
        [
            [name(kind), *_numbers(relevance, score / relevance, score)]
            for score, relevance, kind in sorted(
                zip(scores, pool.relevance, pool.types, strict=True), reverse=True
            )
            if relevance
        ],
    )


def _promotions(board: Board) -> list[Table]:
    ranking, factors = board.ranking, board.ranking.factors
    columns = {_("Rank score"): ranking.rank_scores[ranking.pairs.types]}
    note = _("Each with its best product, by the rank score of that product's type.")
    if factors:
        columns |= {
            _("Context"): factors.context,
            _("Demand"): factors.demand,
            _("Saving"): factors.saving,
            _("Score"): ranking.scores,
        }
        note = _("Each with its best product. The score is context times demand times saving.")
    best = board.ranked[:MAX_PROMOTIONS].tolist()
    board.page(best, with_five=True)
    figures = np.array(list(columns.values())).T
    return [
        Table(
            _("4. Promotions"),
            note,
            [_("Promotion"), _("Product"), *columns],
            [
                [each.badge.offer.name, each.tile.product.title, *_numbers(*figures[pair])]
                for pair in best
                for each in board.page([pair])
            ],
        ),
        Table(
            _("Beside the cart"),
            _("What this shopper would see."),
            [_("Product"), _("Offer"), _("Reason")],
            [
                [each.tile.product.title, each.badge.text, each.reason]
                for each in board.beside_cart()
            ],
        ),
    ]


def _numbers(*values: float) -> list[str]:
    return [f"{value:#.3g}".rstrip(".") if abs(value) < 100 else f"{value:.0f}" for value in values]

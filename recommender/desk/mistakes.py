"""The mistakes that grocers make. Only a code in use stops a promotion from being saved."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from recommender.desk.example import Example
from recommender.desk.proposal import Proposal
from shop.pricing.terms import MULTIBUYS, PRODUCT_KINDS, Kind

DEEP = 0.5


class Mistake(NamedTuple):
    code: str
    message: str


def find_mistakes(example: Example) -> Iterator[Mistake]:
    proposal = example.proposal
    promotion = proposal.draft.promotion
    if problem := proposal.draft.code_problem():
        yield Mistake("code_in_use", problem)
    if promotion.is_over(proposal.now) or promotion.times_used == promotion.limit_total:
        yield Mistake("already_over", _("It is already over, so no shopper will get it."))
    elif not proposal.rows:
        yield Mistake("nothing_on_sale", _("It covers no product that is on sale."))
    elif proposal.offer.kind in PRODUCT_KINDS:
        yield from _on_products(proposal)
        if any(proposal.depths.values()) and example.basket and not example.basket.discount:
            yield Mistake("beaten", _("In the worked basket, other offers leave it nothing."))
    else:
        yield from _on_basket(example)


def _on_products(proposal: Proposal) -> Iterator[Mistake]:
    prices, depths = Counter(proposal.prices.values()), proposal.depths
    idle = [price for price in prices if not depths[price]]
    counts = {
        "all": prices.total(),
        "idle": sum(prices[price] for price in idle),
        # Half an odd price rounds up, which is no mistake.
        "deep": sum(
            n for price, n in prices.items() if (depths[price] - DEEP) * price.amount > 0.5
        ),
        "most": round(100 * max(depths.values())),
    }
    if idle:
        message = (
            _("It saves nothing: every product costs that or less already.")
            if len(idle) == len(prices)
            else _("It saves nothing on %(idle)d of its %(all)d products.") % counts
        )
        if proposal.offer.kind in MULTIBUYS and all(price.per > 1 for price in idle):
            message = _("Weighed goods never join a multibuy: that is %(idle)d of its %(all)d.")
            message %= counts
        yield Mistake("saves_nothing", message)
    if counts["deep"]:
        message = _("It takes more than half off, up to %(most)d%%. Products affected: %(deep)d.")
        yield Mistake("deep_discount", message % counts)


def _on_basket(example: Example) -> Iterator[Mistake]:
    offer = example.offer
    if offer.kind is Kind.FREE_DELIVERY and not example.delivery_fee:
        yield Mistake("saves_nothing", _("It saves nothing: delivery is free already."))
    least = max(offer.min_spend, example.visit.till.shop.minimum_order)
    if offer.percent > 100 * DEEP or offer.amount > least * DEEP:
        message = _("It can take more than half off a basket. Check the deal and minimum spend.")
        yield Mistake("deep_discount", message)

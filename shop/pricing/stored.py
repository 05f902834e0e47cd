"""Terms as JSON, which is how an order keeps them."""

from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from shop.pricing.terms import Kind, Line, Offer


def offer_to_json(offer: Offer) -> dict[str, Any]:
    return asdict(offer) | {"percent": str(offer.percent)}


def offer_from_json(terms: dict[str, Any]) -> Offer:
    return replace(Offer(**terms), kind=Kind(terms["kind"]), percent=Decimal(terms["percent"]))


def line_to_json(line: Line) -> dict[str, Any]:
    offers = list(map(offer_to_json, line.offers))
    return asdict(line) | {"tax_rate": str(line.tax_rate), "offers": offers}


def line_from_json(terms: dict[str, Any]) -> Line:
    offers = tuple(map(offer_from_json, terms["offers"]))
    return replace(Line(**terms), tax_rate=Decimal(terms["tax_rate"]), offers=offers)

"""Offers in a few true words."""

from datetime import date

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _

from shop.core.current import format_money
from shop.pricing.terms import Kind, Offer


def headline(offer: Offer) -> str:
    words = {
        "percent": number_format(offer.percent.normalize()),
        "amount": format_money(offer.amount),
        "buy": offer.buy,
        "pay": offer.pay,
    }
    match offer.kind:
        case Kind.PERCENT_OFF | Kind.BASKET_PERCENT_OFF:
            return _("%(percent)s%% off") % words
        case Kind.AMOUNT_OFF | Kind.BASKET_AMOUNT_OFF:
            return _("%(amount)s off") % words
        case Kind.FIXED_PRICE:
            return _("Now %(amount)s") % words
        case Kind.N_FOR_M:
            return _("%(buy)d for %(pay)d") % words
        case Kind.N_FOR_PRICE:
            return _("%(buy)d for %(amount)s") % words
        case Kind.FREE_DELIVERY:
            return _("Free delivery")


def terms(offer: Offer) -> str:
    """The headline with its condition."""
    if not offer.min_spend:
        return headline(offer)
    words = {"offer": headline(offer), "spend": format_money(offer.min_spend)}
    return _("%(offer)s when you spend %(spend)s") % words


def days(first: date, last: date | None) -> str:
    words = {"first": date_format(first), "last": date_format(last) if last else ""}
    if first == last:
        return words["first"]
    return (_("%(first)s to %(last)s") if last else _("From %(first)s")) % words

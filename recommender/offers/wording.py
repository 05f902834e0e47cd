"""Reasons, in words."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from recommender.promotionrank.reasons import Ground, Reason
from shop.catalogue.casing import in_sentence
from shop.catalogue.snapshot import Catalogue


def in_words(reason: Reason, catalogue: Catalogue, entries: Sequence[str]) -> str:
    match reason.ground:
        case Ground.ON_LIST:
            return _("On your list: %s") % entries[reason.subject]
        case Ground.MATCHES_LIST:
            return _("Matches “%s” on your list") % entries[reason.subject]
        case Ground.WITH_PRODUCT:
            name = catalogue.listings[catalogue.rows[reason.subject]].name
            return _("Often bought with %s") % (in_sentence(name) if name[1:].islower() else name)
        case Ground.BOUGHT:
            return _("You have bought this before")
        case Ground.POPULAR:
            return _("Popular in this shop")
    about_a_type = {
        Ground.IN_CART: _("You have %s in your cart"),
        Ground.WITH_TYPE: _("Often bought with %s"),
        Ground.SAME_AISLE: _("From the same aisle as %s"),
        Ground.BOUGHT_TYPE: _("You have bought %s before"),
    }
    if reason.ground in about_a_type and (name := catalogue.type_name(reason.subject)):
        return about_a_type[reason.ground] % in_sentence(name)
    return _("On offer now")

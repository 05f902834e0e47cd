"""Every change to saved lists, corrections and failed searches."""

import re
from collections.abc import Mapping
from datetime import date, datetime

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from recommender.retrieval.lists import read_entry, split_list
from recommender.retrieval.text import words
from recommender.search.engine import shop_settings
from recommender.search.models import Correction, FailedSearch, SavedList
from shop.accounts.models import Household
from shop.catalogue.models import Product
from shop.core.errors import Refusal
from shop.core.locks import lock_one

MAX_LISTS = 50
MAX_CORRECTIONS = 500
MAX_FAILED_SEARCHES = 1000
LONGEST_FAILED_SEARCH = 80
# An email address or a telephone number, pasted into the wrong box.
_PERSONAL = re.compile(r"@|(?:\d\D{0,2}){7}")


@transaction.atomic
def save_list(household: Household, name: str, text: str) -> SavedList:
    """Replaces the household's list of that name. Raises `TooLongError` and `Refusal`."""
    if not split_list(text, shop_settings()):
        raise Refusal("empty_list", _("Write something on the list first."))
    lock_one(Household.objects.all(), household.pk)
    names = set(household.lists.values_list("name", flat=True))
    if name not in names and len(names) >= MAX_LISTS:
        raise Refusal("too_many_lists", _("You can keep %d lists. Delete one first.") % MAX_LISTS)
    return household.lists.update_or_create(name=name, defaults={"text": text})[0]


@transaction.atomic
def remember(household: Household, meant: Mapping[str, Product], now: datetime) -> list[Correction]:
    """What the household means by each entry, whatever its amount. Raises `TooLongError`."""
    corrections = {}
    for text, product in meant.items():
        if (entry := read_entry(text, shop_settings())).key:
            corrections[entry.key] = Correction(
                household=household,
                key=entry.key,
                words=entry.wording,
                product=product,
                chosen_at=now,
            )
    lock_one(Household.objects.all(), household.pk)
    saved = Correction.objects.bulk_create(
        corrections.values(),
        update_conflicts=True,
        unique_fields=["household", "key"],
        update_fields=["words", "product", "chosen_at"],
    )
    Correction.objects.filter(pk__in=household.corrections.all()[MAX_CORRECTIONS:]).delete()
    return saved


def record_failed_search(query: str, today: date) -> None:
    """Past the cap, those that were last seen longest ago make room."""
    text = " ".join(words(query))
    if not text or len(text) > LONGEST_FAILED_SEARCH or _PERSONAL.search(query):
        return
    if not FailedSearch.objects.filter(words=text).update(times=F("times") + 1, last_day=today):
        new = FailedSearch(words=text, last_day=today)
        FailedSearch.objects.bulk_create([new], ignore_conflicts=True)
        surplus = FailedSearch.objects.order_by("-last_day", "-times", "-pk")[MAX_FAILED_SEARCHES:]
        FailedSearch.objects.filter(pk__in=surplus).delete()

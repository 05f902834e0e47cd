from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from recommender.knowledge import current_knowledge
from recommender.retrieval.text import TooLongError
from recommender.search.engine import search_as_guest
from recommender.search.models import SYNONYMS, FailedSearch, Synonym
from shop.core.admin import BaseAdmin
from shop.core.models import Revision


def _first_found(query: str) -> str:
    knowledge = current_knowledge()
    try:
        hits = search_as_guest(knowledge, query, 1)
    except TooLongError:
        return ""
    return knowledge.catalogue.listings[hits.rows[0]].name if hits.total else ""


@admin.register(Synonym)
class SynonymAdmin(BaseAdmin):
    list_display = ["typed", "finds", "both_ways", "finds_first"]
    search_fields = ["typed", "finds"]

    @admin.display(description=_("finds first"))
    def finds_first(self, synonym: Synonym) -> str:
        return _first_found(synonym.typed.split(",")[0])

    def save_model(self, request: HttpRequest, obj: Synonym, form: Any, change: bool) -> None:
        Revision.objects.advance(SYNONYMS)
        obj.save()

    def delete_model(self, request: HttpRequest, obj: Synonym) -> None:
        self.delete_queryset(request, Synonym.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Synonym]) -> None:
        Revision.objects.advance(SYNONYMS)
        queryset.delete()


@admin.register(FailedSearch)
class FailedSearchAdmin(BaseAdmin):
    list_display = ["words", "times", "last_day", "now"]
    list_display_links = None
    search_fields = ["words"]

    @admin.display(description=_("now"))
    def now(self, failed: FailedSearch) -> str:
        if name := _first_found(failed.words):
            return _("Finds %s") % name
        url = reverse("admin:search_synonym_add", query={"typed": failed.words})
        return format_html('<a class="text-primary-600" href="{}">{}</a>', url, _("Add a synonym"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: FailedSearch | None = None) -> bool:
        return False

"""What every page of the admin shares."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import smart_split, unescape_string_literal
from unfold import admin as unfold
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from shop.core.current import format_money
from shop.core.fields import ChoicesField


class BaseAdmin(unfold.ModelAdmin):  # type: ignore[misc]
    formfield_overrides: Any = {ChoicesField: {"widget": UnfoldAdminCheckboxSelectMultipleWidget}}
    warn_unsaved_form = True
    list_per_page = 50


class LongListAdmin(BaseAdmin):
    """Finds what the admin would, but reads each related name once, not once for every row."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        for term in smart_split(search_term):
            is_quoted = term[0] == term[-1] and term[0] in "\"'"
            text = unescape_string_literal(term) if is_quoted else term
            matches = (self._matching(field, text) for field in self.search_fields)
            queryset = queryset.filter(reduce(or_, matches))
        return queryset, False

    def _matching(self, field: str, text: str) -> Q:
        name, _, related_field = field.partition("__")
        if not related_field:
            return Q((f"{name}__icontains", text))
        related = self.opts.get_field(name).related_model._default_manager
        return Q((f"{name}__in", related.filter(Q((f"{related_field}__icontains", text)))))


class ReadOnlyAdmin(BaseAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReadOnlyInline(unfold.TabularInline):  # type: ignore[misc]
    can_delete = False
    max_num = 0
    hide_title = True

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class PartInline(ReadOnlyInline):
    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """Whoever can see the whole."""
        return True


def admin_page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """A page of our own, inside the admin's frame."""
    return render(request, template, admin.site.each_context(request) | context)


def money_column(field: str) -> Callable[[Model], str]:
    """For lists and read-only fields, which would show minor units."""

    @admin.display(description=field.replace("_", " "), ordering=field)
    def column(row: Model) -> str:
        amount = getattr(row, field)
        return "" if amount is None else format_money(amount)

    column.__name__ = f"{field}_as_money"
    return column

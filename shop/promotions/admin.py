from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from shop.catalogue.models import ANCESTORS, Category, Product
from shop.core.admin import BaseAdmin
from shop.core.current import current_shop
from shop.promotions import wording
from shop.promotions.models import ALL_TERMS, TERMS, Promotion, normal_code, require_scope
from shop.promotions.services import editing_promotions, save_promotion


class PromotionForm(forms.ModelForm[Promotion]):
    def clean_code(self) -> str:
        return normal_code(self.cleaned_data["code"])

    def clean(self) -> None:
        super().clean()
        scope = (self.cleaned_data.get(name) for name in ("products", "categories", "brands"))
        require_scope(self.cleaned_data.get("kind", ""), *scope)


class RunningFilter(admin.SimpleListFilter):
    title = _("period")
    parameter_name = "period"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("now", _("Today")), ("later", _("Starts later")), ("ended", _("Ended"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Promotion]) -> QuerySet[Promotion]:
        today = timezone.localdate()
        later, ended = Q(first_day__gt=today), Q(last_day__lt=today)
        conditions = {"now": ~later & ~ended, "later": later, "ended": ended}
        return queryset.filter(conditions.get(self.value() or "", Q()))


@admin.register(Promotion)
class PromotionAdmin(BaseAdmin):
    form = PromotionForm
    list_display = ["name", "deal", "state", "first_day", "last_day", "code", "times_used"]
    list_filter = [RunningFilter, "kind", "paused"]
    search_fields = ["name", "code"]
    autocomplete_fields = ["products", "categories", "brands"]
    readonly_fields = ["times_used"]
    conditional_fields = {
        term: f"{[str(kind) for kind, terms in TERMS.items() if term in terms]}.includes(kind)"
        for term in ALL_TERMS
    }
    fieldsets = [
        (None, {"fields": ["name", "kind", "percent", "buy", "pay", "amount"]}),
        (
            _("What it covers"),
            {
                "fields": ["products", "categories", "brands"],
                "description": _(
                    "Categories and brands together mean those brands within those categories. "
                    "Leave all three empty for a basket or delivery offer on the whole shop."
                ),
            },
        ),
        (_("When"), {"fields": [("first_day", "last_day"), "paused"]}),
        (
            _("Conditions"),
            {
                "fields": [
                    ("min_spend", "code"),
                    ("limit_per_household", "limit_total"),
                    "times_used",
                ]
            },
        ),
    ]

    def get_field_queryset(self, db: str | None, db_field: Any, request: HttpRequest) -> Any:
        """With what their names are written with, as the form shows every one that is chosen."""
        return {
            "products": Product.objects.select_related("brand"),
            "categories": Category.objects.select_related(ANCESTORS),
        }.get(db_field.name)

    def save_model(self, request: HttpRequest, obj: Promotion, form: Any, change: bool) -> None:
        save_promotion(obj)

    def delete_model(self, request: HttpRequest, obj: Promotion) -> None:
        with editing_promotions():
            obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Promotion]) -> None:
        with editing_promotions():
            queryset.delete()

    @admin.display(description=_("deal"))
    def deal(self, promotion: Promotion) -> str:
        return wording.terms(promotion.offer)

    @display(  # type: ignore[untyped-decorator]
        description=_("state"),
        label={"running": "success", "later": "info", "paused": "warning", "ended": ""},
    )
    def state(self, promotion: Promotion) -> tuple[str, Any]:
        starts, ends = promotion.period(current_shop().zone)
        now = timezone.now()
        if ends and ends <= now:
            return "ended", _("Ended")
        if promotion.times_used == promotion.limit_total:
            return "ended", _("Used up")
        if promotion.paused:
            return "paused", _("Paused")
        return ("later", _("Starts later")) if now < starts else ("running", _("Running"))

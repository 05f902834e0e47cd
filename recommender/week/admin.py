from typing import Any

import numpy as np
from django.contrib import admin
from django.db.models import F, FloatField, Func, QuerySet, Value
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from recommender.knowledge import current_knowledge
from recommender.outlook import expected_packs
from recommender.week.models import ExpectedSale
from shop.catalogue.display import quantity_label
from shop.core.admin import LongListAdmin, ReadOnlyAdmin


class ExpectedPacks(Func):
    """Looks each product up in one array that is indexed by id, so the list can sort by it."""

    template = "COALESCE((%(expressions)s], 0)"
    arg_joiner = "::real[])["
    output_field = FloatField()

    def __init__(self) -> None:
        knowledge = current_knowledge()
        by_id = np.bincount(knowledge.catalogue.ids, expected_packs(knowledge))[1:]
        super().__init__(Value("{" + ",".join(map("{:.3g}".format, by_id.tolist())) + "}"), F("pk"))


@admin.register(ExpectedSale)
class ExpectedSaleAdmin(ReadOnlyAdmin, LongListAdmin):
    list_display = ["title", "sku", "expected", "free_stock", "to_order"]
    list_display_links = None
    list_before_template = "week/outlook_note.html"
    search_fields = ["name", "sku", "brand__name", "category__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ExpectedSale]:
        products = ExpectedSale.objects.filter(on_sale=True).select_related("brand")
        return products.annotate(packs=ExpectedPacks()).order_by("-packs", "pk")

    @admin.display(description=_("expected next week"), ordering="packs")
    def expected(self, product: Any) -> str:
        if product.weighed:
            return quantity_label(round(product.packs) * product.step, product.sold_by)
        return f"{product.packs:.1f}"

    @admin.display(description=_("free stock"))
    def free_stock(self, product: Any) -> str:
        free = None if product.stock is None else product.stock - product.reserved
        return "" if free is None else quantity_label(free, product.sold_by)

    @admin.display(description=_("short by"))
    def to_order(self, product: Any) -> str:
        if product.stock is None:
            return ""
        short = round(product.packs) * product.step - product.stock + product.reserved
        return quantity_label(short, product.sold_by) if short > 0 else ""

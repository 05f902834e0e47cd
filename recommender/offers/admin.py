from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget, UnfoldBooleanWidget

from recommender.offers.explaining import Table, explain_list
from recommender.offers.method import set_method
from recommender.offers.models import METHODS, OfferRanking
from recommender.promotionrank.settings import Expansion
from recommender.retrieval.text import TooLongError
from shop.accounts.models import Household, User
from shop.core.admin import BaseAdmin, admin_page


class TryForm(forms.Form):
    text = forms.CharField(
        label=_("Shopping list"), required=False, widget=UnfoldAdminTextareaWidget({"rows": 4})
    )
    household = forms.ModelChoiceField(
        Household.objects.all(),
        label=_("Household"),
        required=False,
        widget=AutocompleteSelect(User._meta.get_field("household"), admin.site),
        help_text=_("Empty for a stranger. Nothing of the household's is changed."),
    )
    with_cart = forms.BooleanField(
        label=_("With what is in its cart now"), required=False, widget=UnfoldBooleanWidget
    )
    method = forms.TypedChoiceField(
        label=_("Method"), choices=METHODS, coerce=Expansion, widget=UnfoldAdminSelectWidget
    )


@admin.register(OfferRanking)
class OfferRankingAdmin(BaseAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: OfferRanking | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: OfferRanking, form: Any, change: bool) -> None:
        set_method(Expansion(obj.method))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """In place of a list of one row: the method in use, and a form to try any of them."""
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        ranking = OfferRanking.objects.get_or_create(pk=1)[0]
        form = TryForm(request.POST or None, initial={"method": ranking.method})
        # A ranking shows what a household buys.
        if not self.admin_site.get_model_admin(Household).has_view_permission(request):
            del form.fields["household"], form.fields["with_cart"]
        context = {
            "title": _("Offer ranking"),
            "opts": self.opts,
            "ranking": ranking,
            "form": form,
            "tables": _tables(form) if form.is_valid() else [],
            "media": self.media + form.media,
        }
        return admin_page(request, "offers/admin.html", context)


def _tables(form: TryForm) -> list[Table]:
    try:
        return explain_list(**form.cleaned_data)
    except TooLongError as too_long:
        form.add_error("text", str(too_long))
        return []

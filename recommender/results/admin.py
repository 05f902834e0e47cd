"""These models have pages of their own in place of the admin's lists and forms."""

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.urls import URLPattern, path

from recommender.results import views
from recommender.results.models import Result, Trial
from shop.core.admin import ReadOnlyAdmin
from shop.promotions.models import VIEW


class PagesAdmin(ReadOnlyAdmin):
    pages: list[URLPattern]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(VIEW)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.has_perm(VIEW)

    def get_urls(self) -> list[URLPattern]:
        # Of the admin's own only "add" stays, which it links to by name, and which refuses.
        adding = [each for each in super().get_urls() if (each.name or "").endswith("_add")]
        return [*self.pages, *adding]


@admin.register(Result)
class ResultAdmin(PagesAdmin):
    pages = [
        path("", views.overview, name="results_result_changelist"),
        path("<int:pk>/", views.promotion, name="results_promotion"),
        path("<int:pk>/", views.promotion, name="results_result_change"),
    ]


@admin.register(Trial)
class TrialAdmin(PagesAdmin):
    pages = [
        path("", views.trial, name="results_trial_changelist"),
        path("<int:pk>/", views.trial, name="results_trial_change"),
        path("<int:pk>/stop/", views.stop, name="results_trial_stop"),
    ]

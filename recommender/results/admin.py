from django.contrib import admin
from django.urls import URLPattern, path

from recommender.results.models import Result
from shop.core.admin import ReadOnlyAdmin


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.change_view)
        return [path("<int:object_id>/", view, name="results_promotion"), *super().get_urls()]

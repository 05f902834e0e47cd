import csv

from django.apps import apps
from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from oscar.apps.catalogue.models import Product


def refill(request: HttpRequest) -> JsonResponse:
    """Put the benchmark's cart back between samples, and say what it held. Never timed."""
    held = request.basket.num_lines
    request.basket.flush()
    with (settings.FOLDER / "cart.csv").open() as file:
        for line in csv.DictReader(file):
            request.basket.add_product(Product.objects.get(upc=line["sku"]), int(line["quantity"]))
    return JsonResponse({"held": held, "orders": request.user.orders.count()})


urlpatterns = [
    path("refill/", refill),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include(apps.get_app_config("oscar").urls[0])),
]

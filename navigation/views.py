from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from navigation.aisles import Aisles
from shop.cart.visit import Visit


@require_safe
def aisle(request: HttpRequest, url: str = "", *, az: bool = False) -> HttpResponse:
    context = {
        "aisle": Visit.of(request).part(Aisles).open(url, request.GET.get("page"), az=az),
        "az": az,
        "path": url,
        "root": reverse("aisle_az" if az else "aisle"),
    }
    return render(request, "navigation/aisle.html", context)

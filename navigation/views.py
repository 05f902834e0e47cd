from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from navigation.aisles import UNREFINED, Aisles
from navigation.refining import RefinementSerializer, Sort


@require_safe
def aisle(request: HttpRequest, url: str = "", *, az: bool = False) -> HttpResponse:
    query = RefinementSerializer(data=request.GET)
    refinement = query.refinement(query.validated_data) if query.is_valid() else UNREFINED
    aisles = Aisles.of(request)
    context = {
        "aisle": aisles.open(url, request.GET.get("page"), refinement, az=az),
        "az": az,
        "personal": bool(aisles.served.tree_id),
        "path": url,
        "root": reverse("aisle_az" if az else "aisle"),
        "refinement": refinement,
        "chosen": request.GET.getlist("filter"),
        "problems": query.errors,
        "sorts": Sort.choices,
    }
    return render(request, "navigation/aisle.html", context, status=400 if query.errors else 200)

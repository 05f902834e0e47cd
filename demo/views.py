from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from demo.models import Sample
from shop.core.current import current_shop


@require_POST
def try_household(request: HttpRequest, pk: int) -> HttpResponse:
    if not current_shop().is_demo:
        raise Http404
    shoppers = Sample.objects.filter(user__is_active=True, user__is_staff=False)
    login(request, get_object_or_404(shoppers, pk=pk).user)
    return redirect("home")

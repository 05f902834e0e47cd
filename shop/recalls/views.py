from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from shop.core.views import refusal_as_error
from shop.fulfilment.access import staff_of, staff_page
from shop.fulfilment.forms import DayField
from shop.fulfilment.substitutes import find_product
from shop.recalls.models import RECALL, Recall
from shop.recalls.reach import preview_recall, reach_of
from shop.recalls.recalling import lift_recall, recall_product

LISTED = 100


class RecallForm(forms.Form):
    sku = forms.CharField(label=_("SKU or barcode"), max_length=64)
    first_day = DayField(label=_("Received from"))
    last_day = DayField(label=_("Received until"))
    advice = forms.CharField(
        label=_("What is wrong, and what should households do?"),
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


@staff_page(RECALL)
def new(request: HttpRequest) -> HttpResponse:
    """Two steps on one page: see whom it reaches, then recall."""
    sku = request.GET.get("sku", "").replace("\0", "")
    in_force = Recall.objects.filter(product__sku=sku, lifted_at=None).values().first()
    initial = {"sku": sku, **(in_force or {"last_day": timezone.localdate()})}
    form = RecallForm(request.POST or None, initial=initial, label_suffix="")
    context = {"form": form, "recalls": Recall.objects.select_related("product__brand")[:LISTED]}
    if form.is_valid():
        data = form.cleaned_data
        with refusal_as_error(form):
            product = find_product(data.pop("sku"))
            # Only the product that was previewed: the form may have been edited since.
            if request.POST.get("confirm") == product.sku:
                made = recall_product(product, **data, by=staff_of(request), now=timezone.now())
                messages.success(request, _("%s has been recalled.") % product.title)
                return redirect(made)
            reach = preview_recall(product, data["first_day"], data["last_day"])
            context |= {"product": product, "reach": reach}
    return render(request, "recalls/new.html", context)


@staff_page(RECALL)
def recall(request: HttpRequest, pk: int) -> HttpResponse:
    """Posting lifts it."""
    found = get_object_or_404(Recall, pk=pk)
    if request.method == "POST":
        return redirect(lift_recall(found, timezone.now()))
    return render(request, "recalls/recall.html", {"recall": found, "reach": reach_of(found)})

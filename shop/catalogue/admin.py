from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from shop.catalogue import services
from shop.catalogue.diet_admin import DietFilter, SensitiveFilter, describe
from shop.catalogue.display import quantity_label, unit_price_label
from shop.catalogue.models import ANCESTORS, Brand, Category, PriceChange, Product
from shop.catalogue.photos import renditions
from shop.catalogue.snapshot import current_catalogue
from shop.catalogue.type_admin import set_type
from shop.core.admin import BaseAdmin, LongListAdmin, ReadOnlyInline, money_column


class AttributesField(forms.CharField):
    widget = UnfoldAdminTextareaWidget(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{name}: {text}" for name, text in value.items())
        return value

    def to_python(self, value: Any) -> Any:
        pairs = [line.partition(":") for line in (value or "").splitlines() if line.strip()]
        if not all(name.strip() and text.strip() for name, _colon, text in pairs):
            raise forms.ValidationError(_("Write each line as Name: value."))
        return {name.strip(): text.strip() for name, _colon, text in pairs}


class ProductForm(forms.ModelForm[Product]):
    attributes = AttributesField(
        required=False,
        help_text=_("One a line, such as Origin: Spain. Shoppers can browse by them."),
    )

    class Meta:
        widgets = {
            "labels": UnfoldAdminTextInputWidget,
            "description": UnfoldAdminTextareaWidget(attrs={"rows": 3}),
            "ingredients": UnfoldAdminTextareaWidget(attrs={"rows": 3}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Orders and imports change a product while a form is open: only what is typed counts.
        for name in self.fields.keys() - {"photo"}:
            self.fields[name].show_hidden_initial = True

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        if "stock" in self.changed_data and typed.get("stock") and "sold_by" in typed:
            one_tap = Product(sold_by=typed["sold_by"], portion=typed.get("portion")).step
            if typed["stock"] < one_tap:
                text = _("That is less than one portion. Write weights in grams: 10 kg is 10000.")
                self.add_error("stock", text)

    def clean_photo(self) -> Any:
        upload = self.cleaned_data["photo"]
        if upload is False:
            self.instance.thumbnail = ""
        if not isinstance(upload, UploadedFile):
            return upload
        try:
            photo, thumbnail = renditions(upload)
        except ValueError as error:
            raise forms.ValidationError(capfirst(f"{error}.")) from error
        self.instance.thumbnail = thumbnail.store()
        return photo.store()


class PriceHistory(ReadOnlyInline):
    model = PriceChange
    verbose_name_plural = _("price history")
    fields = readonly_fields = ["changed_at", money_column("old_price"), money_column("new_price")]


@admin.register(Product)
class ProductAdmin(LongListAdmin):
    form = ProductForm
    inlines = [PriceHistory]
    list_display = [
        "name",
        "brand",
        "size",
        "sku",
        "aisle",
        "type_name",
        money_column("price"),
        "unit_price",
        "can_sell",
        "on_sale",
    ]
    list_filter = ["on_sale", "sold_by", "allergens_complete", SensitiveFilter, DietFilter]
    search_fields = ["name", "sku", "brand__name", "barcode", "type__name", "mined_type__name"]
    ordering = ["name", "pk"]
    autocomplete_fields = ["brand", "category", "type"]
    readonly_fields = ["as_read", "mined_type", "reserved"]
    actions = ["take_off_sale", "put_on_sale", "recall", set_type]
    fieldsets = [
        (None, {"fields": ["name", ("sku", "barcode"), ("brand", "category"), "on_sale"]}),
        (_("Type"), {"fields": [("mined_type", "type")]}),
        (_("Price"), {"fields": [("price", "tax_rate"), ("sold_by", "portion"), "size"]}),
        (_("Stock"), {"fields": [("stock", "reserved")]}),
        (_("About it"), {"fields": ["photo", "description", "labels", "attributes", "min_age"]}),
        (
            _("Allergens"),
            {"fields": ["ingredients", ("contains", "may_contain"), "allergens_complete"]},
        ),
        (_("Diets and sensitive goods"), {"fields": ["as_read", "holds", "sensitive"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return Product.objects.select_related("brand").order_by(*self.ordering)

    def has_delete_permission(self, request: HttpRequest, obj: Product | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Product, form: Any, change: bool) -> None:
        fields = form.changed_data + (["thumbnail"] if "photo" in form.changed_data else [])
        services.save_products([obj], fields, timezone.now())

    @admin.display(description=_("category"))
    def aisle(self, product: Product) -> str:
        return " > ".join(current_catalogue().shelf(product.category_id).names)

    @admin.display(description=_("type"))
    def type_name(self, product: Product) -> str:
        return current_catalogue().type_name(product.type_id or product.mined_type_id or 0)

    @admin.display(description=_("as the shop reads it"))
    def as_read(self, product: Product) -> str:
        return describe(product)

    @admin.display(description=_("unit price"))
    def unit_price(self, product: Product) -> str:
        return unit_price_label(product.price, product.size, product.sold_by)

    @admin.display(description=_("free stock"), ordering="stock")
    def can_sell(self, product: Product) -> str:
        if product.stock is None:
            return ""
        free = product.stock - product.reserved
        return quantity_label(free, product.sold_by)

    @admin.action(description=_("Take off sale"), permissions=["change"])
    def take_off_sale(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        services.set_on_sale(products, on_sale=False, now=timezone.now())

    @admin.action(description=_("Put on sale"), permissions=["change"])
    def put_on_sale(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        services.set_on_sale(products, on_sale=True, now=timezone.now())
        if held := [str(product) for product in products if product.recalled]:
            messages.warning(request, _("Recalled, so still off sale: %s") % ", ".join(held))

    def has_recall_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("recalls.recall_product")

    @admin.action(description=_("Recall…"), permissions=["recall"])
    def recall(self, request: HttpRequest, products: QuerySet[Product]) -> HttpResponse | None:
        if len(products) == 1:
            return redirect(reverse("recall_new", query={"sku": products[0].sku}))
        messages.error(request, _("Recall one product at a time."))
        return None


class GroupingAdmin(BaseAdmin):
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        # A subquery counts for the page's rows, where a join would count for all.
        own = Product.objects.filter(**{str(self.opts.model_name): OuterRef("pk")}).order_by()
        count = own.values(count=Func("pk", function="count"))
        counted: QuerySet[Any] = rows.annotate(product_count=Subquery(count))
        return counted.order_by("name")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A promotion that lost its category or brand would cover more products, not fewer."""
        promoted = obj is not None and obj.promotions.exists()
        return not promoted and super().has_delete_permission(request, obj)

    @admin.display(description=_("products"), ordering="product_count")
    def products(self, row: Any) -> int:
        return int(row.product_count)


@admin.register(Category)
class CategoryAdmin(GroupingAdmin):
    list_display = ["__str__", "emoji", "products"]
    fields = ["parent", "name", "emoji", "holds", "sensitive"]
    autocomplete_fields = ["parent"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Category]:
        return super().get_queryset(request).select_related(ANCESTORS)

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        services.save_category(obj)


@admin.register(Brand)
class BrandAdmin(GroupingAdmin):
    list_display = ["name", "products"]

    def save_model(self, request: HttpRequest, obj: Brand, form: Any, change: bool) -> None:
        services.save_brand(obj)

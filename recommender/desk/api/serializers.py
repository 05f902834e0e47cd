from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from shop.cart.api import QuoteInputSerializer
from shop.catalogue.models import Brand, Category
from shop.core.api import Money, Plain
from shop.promotions import wording
from shop.promotions.drafts import MAX_GROUPINGS, MAX_PRODUCTS, Draft, Scope, product_ids
from shop.promotions.kinds import KIND_LABELS
from shop.promotions.models import EDITABLE_FIELDS, SCOPES, Change, Promotion, State

KIND_CHOICES = list(KIND_LABELS.items())


def _ids(source: str, **options: Any) -> serializers.ListField:
    child = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    return serializers.ListField(child=child, source=source, max_length=MAX_GROUPINGS, **options)


class DraftSerializer(serializers.ModelSerializer[Promotion]):
    """It only reads what was sent. The rules are `Draft.check`'s, which the form shares."""

    amount = Money(required=False, allow_null=True)
    min_spend = Money(required=False, allow_null=True)
    products = serializers.ListField(
        child=serializers.CharField(max_length=64),
        source="skus",
        max_length=MAX_PRODUCTS,
        required=False,
        help_text="SKUs.",
    )
    categories = _ids("category_ids", required=False)
    brands = _ids("brand_ids", required=False)

    class Meta:
        model = Promotion
        fields = [*EDITABLE_FIELDS, *SCOPES]
        validators: list[Any] = []
        extra_kwargs = {
            "name": {"required": False, "allow_blank": True, "help_text": "Suggested if empty."},
            "kind": {"required": True},
            "code": {"validators": [], "required": False},
        }

    def validate_products(self, skus: list[str]) -> frozenset[int]:
        return product_ids(skus)

    def validate_categories(self, ids: list[int]) -> frozenset[int]:
        return _existing(Category, ids)

    def validate_brands(self, ids: list[int]) -> frozenset[int]:
        return _existing(Brand, ids)

    def draft(self, stored: Promotion) -> Draft:
        """What was sent, laid over what is stored."""
        self.is_valid(raise_exception=True)
        sent, promotion = self.validated_data, copy(stored)
        for name in sent.keys() & EDITABLE_FIELDS:
            setattr(promotion, name, sent[name])
        scopes = zip(("skus", "category_ids", "brand_ids"), Scope.of(stored), strict=True)
        return Draft(promotion, Scope(*(sent.get(name, ids) for name, ids in scopes)))


def _existing(model: type[Category | Brand], ids: list[int]) -> frozenset[int]:
    found = frozenset(model.objects.filter(pk__in=ids).values_list("pk", flat=True))
    if unknown := set(ids) - found:
        words = {"kind": model._meta.verbose_name, "id": min(unknown)}
        raise ValidationError(_("There is no %(kind)s %(id)d.") % words)
    return found


class EditSerializer(DraftSerializer):
    kind = serializers.ChoiceField(KIND_CHOICES, required=False)
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, help_text="Required: the one that you read."
    )

    class Meta(DraftSerializer.Meta):
        fields = [*DraftSerializer.Meta.fields, "version"]


class PromotionSerializer(DraftSerializer):
    state = serializers.ChoiceField(State.choices)
    terms = serializers.SerializerMethodField()

    class Meta(DraftSerializer.Meta):
        fields = [
            *("id", "version", "state", "terms"),
            *DraftSerializer.Meta.fields,
            *("times_used", "created_at", "ended_at"),
        ]

    def get_terms(self, promotion: Promotion) -> str:
        return wording.terms(promotion.offer)


@extend_schema_field({"nullable": True})
class AnyValue(serializers.JSONField):
    pass


class DifferenceSerializer(Plain):
    field = serializers.CharField()
    before = AnyValue(help_text="Null for empty or false.")
    after = AnyValue()


class PromotionChangeSerializer(serializers.ModelSerializer[Change]):
    promotion = serializers.IntegerField(source="promotion_id")
    by = serializers.CharField(allow_blank=True, help_text="Empty for the command line.")
    differences = DifferenceSerializer(many=True)

    class Meta:
        model = Change
        fields = ["promotion", "name", "at", "by", "via", "action", "differences"]


class LaterQuoteSerializer(QuoteInputSerializer):
    day = serializers.DateField(help_text="From today to two years ahead.")

"""The shapes of a preview, and of the picker's answer."""

from rest_framework import serializers

from recommender.desk.overlaps import Outcome
from recommender.desk.picker import MAX_QUERY
from shop.cart.api import ItemSerializer, TotalsSerializer
from shop.core.api import Money, Plain
from shop.storefront.api import ProductSerializer


class WorkedBasketSerializer(TotalsSerializer):
    lines = ItemSerializer(source="items", many=True)
    delivery_fee = Money(source="quote.delivery_fee")
    by_this_promotion = Money(source="discount")


class OverlapSerializer(Plain):
    promotion = serializers.IntegerField(source="offer.id")
    name = serializers.CharField(source="offer.name")
    terms = serializers.CharField()
    products = serializers.IntegerField(help_text="How many they share.")
    first_day = serializers.DateField()
    last_day = serializers.DateField(allow_null=True)
    outcome = serializers.ChoiceField(Outcome.choices)
    won = serializers.IntegerField(help_text="Shared products on which this one wins.")
    lost = serializers.IntegerField()


class MistakeSerializer(Plain):
    code = serializers.CharField()
    message = serializers.CharField()


class PromotionPreviewSerializer(Plain):
    name = serializers.CharField()
    terms = serializers.CharField()
    day = serializers.DateField(help_text="The day that tile and basket are priced on.")
    products = serializers.IntegerField(help_text="How many it covers that are on sale.")
    tile = ProductSerializer(allow_null=True)
    basket = WorkedBasketSerializer(allow_null=True)
    overlap_count = serializers.IntegerField(source="overlaps.count")
    overlaps = OverlapSerializer(source="overlaps.shown", many=True, help_text="The main ones.")
    warnings = MistakeSerializer(many=True)


class PromotionReachSerializer(Plain):
    households = serializers.IntegerField(help_text="All that have ordered.")
    sampled = serializers.IntegerField()
    seeing = serializers.IntegerField(help_text="Those sampled that have it in their five.")
    estimate = serializers.IntegerField()
    is_estimate = serializers.BooleanField()
    interval = serializers.ListField(child=serializers.IntegerField(), help_text="95%.")
    new_visitors = serializers.BooleanField()
    unranked = serializers.CharField(help_text="Why it is never among the five; else empty.")


class FullPreviewSerializer(Plain):
    preview = PromotionPreviewSerializer()
    reach = PromotionReachSerializer(allow_null=True)


class PreviewOptionsSerializer(Plain):
    reach = serializers.BooleanField(default=True, help_text="False leaves out the slow part.")


class PickerQuerySerializer(Plain):
    q = serializers.CharField(max_length=MAX_QUERY)


class GroupingSerializer(Plain):
    id = serializers.IntegerField()
    name = serializers.CharField()
    products = serializers.IntegerField(help_text="How many are on sale.")


class ArticleSerializer(Plain):
    sku = serializers.CharField(source="key")
    name = serializers.CharField()
    price = Money(source="product.price")
    on_sale = serializers.BooleanField(source="product.on_sale")


class PickerSerializer(Plain):
    categories = GroupingSerializer(many=True)
    brands = GroupingSerializer(many=True)
    products = ArticleSerializer(many=True)

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.week import learned
from recommender.week.feedback import recently_corrected, set_still_have, set_unwanted
from recommender.week.needs import week_of, your_week
from shop.accounts.models import household_of
from shop.cart.api import QuoteSerializer
from shop.cart.contents import Contents
from shop.cart.services import top_up
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.api import Plain, or_refused
from shop.storefront.api import ProductSerializer


class NeedSerializer(Plain):
    product = ProductSerializer(source="tile")
    quantity = serializers.IntegerField(source="tile.suggested")
    probability = serializers.FloatField()
    reason = serializers.CharField(source="tile.reason")


class ForecastSerializer(Plain):
    catching_up = serializers.BooleanField(help_text="The latest order is not in it yet.")
    items = NeedSerializer(many=True)
    running_low = NeedSerializer(many=True, help_text="With the chance of running out this week.")
    forgotten = NeedSerializer(many=True, help_text="Likely, and nothing like it is in the cart.")


class ForecastView(views.APIView):
    @extend_schema(responses=ForecastSerializer)
    def get(self, request: Request) -> Response:
        """What the household will probably order next, given its cart; likeliest first."""
        visit = Visit.of(request)
        week = visit.part(week_of)
        forecast = {
            "catching_up": visit.part(Advisor).is_catching_up,
            "items": week.needs if week else [],
            "running_low": week.running_low if week else [],
            "forgotten": week.forgotten if week else [],
        }
        return Response(ForecastSerializer(forecast).data)


class AddWeekView(views.APIView):
    @extend_schema(request=None, responses=or_refused(QuoteSerializer))
    def post(self, request: Request) -> Response:
        """Have at least the forecast's quantities in the cart."""
        visit = Visit.of(request)
        needs = your_week(visit.part(Advisor))
        top_up(visit.open_cart(), {need.tile.product: need.tile.suggested for need in needs})
        contents = Contents.of(visit.cart, visit.till, visit.screen)
        return Response(QuoteSerializer(contents).data)


class BundleSerializer(Plain):
    types = serializers.ListField(child=serializers.CharField())
    utility = serializers.FloatField(help_text="Its share of the household's utility.")
    servings_a_week = serializers.FloatField()


class SupplySerializer(Plain):
    type = serializers.CharField()
    sku = serializers.CharField(help_text="The household's usual product of this type.")
    packs = serializers.FloatField()
    packs_on_the_way = serializers.FloatField()
    packs_a_week = serializers.FloatField()
    days_left = serializers.IntegerField(help_text=f"Up to {learned.FULL_DAYS}.")


class LearnedSerializer(Plain):
    bundles = BundleSerializer(many=True)
    pantry = SupplySerializer(many=True)
    still_have = serializers.ListField(
        child=serializers.CharField(), help_text="SKUs, said lately."
    )
    unwanted = serializers.ListField(child=serializers.CharField(), help_text="SKUs.")


class LearnedView(views.APIView):
    @extend_schema(responses=LearnedSerializer)
    def get(self, request: Request) -> Response:
        """What the shop has learned of the household."""
        advisor = Visit.of(request).part(Advisor)
        household, listings = household_of(request), advisor.catalogue.listings
        still_have = recently_corrected(household, advisor.visit.today)
        model = {
            "bundles": learned.bundles(advisor),
            "pantry": learned.supplies(advisor),
            "still_have": [listings[row].sku for row in advisor.rows(still_have)],
            "unwanted": [listings[row].sku for row in advisor.rows(household.unwanted)],
        }
        return Response(LearnedSerializer(model).data)


@extend_schema(request=None, responses=or_refused(None, status.HTTP_204_NO_CONTENT))
class StatementView(views.APIView):
    def put(self, request: Request, sku: str) -> Response:
        self.record(get_object_or_404(Product, sku=sku), holds=True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def delete(self, request: Request, sku: str) -> Response:
        self.record(get_object_or_404(Product, sku=sku), holds=False)
        return Response(status=status.HTTP_204_NO_CONTENT)

    def record(self, product: Product, *, holds: bool) -> None:
        raise NotImplementedError


class StillHaveView(StatementView):
    """Say that the household still has some of this, or take that back."""

    def record(self, product: Product, *, holds: bool) -> None:
        set_still_have(household_of(self.request), product, timezone.localdate(), has=holds)


class UnwantedView(StatementView):
    """Never suggest this product, or allow it again."""

    def record(self, product: Product, *, holds: bool) -> None:
        set_unwanted(household_of(self.request), product, unwanted=holds)

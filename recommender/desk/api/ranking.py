"""The offers' ranking method and its explainer."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.offers.explaining import explain_list
from recommender.offers.method import current_method, set_method
from recommender.offers.models import METHODS
from recommender.promotionrank.settings import Expansion
from recommender.search.api import within_limits
from shop.accounts.models import Household
from shop.core.api import Plain, or_refused, validated
from shop.fulfilment.access import may, staff_endpoint

VIEW, CHANGE = "offers.view_offerranking", "offers.change_offerranking"
METHOD_CHOICES = list(METHODS.items())


class RankingMethodSerializer(Plain):
    method = serializers.ChoiceField(METHOD_CHOICES)


class RankingTrySerializer(Plain):
    text = serializers.CharField(default="", allow_blank=True, help_text="A shopping list.")
    method = serializers.ChoiceField(METHOD_CHOICES, required=False)
    household = serializers.CharField(
        required=False, help_text="Its reference. It needs the permission to view households."
    )
    with_cart = serializers.BooleanField(default=False)


class PhaseSerializer(Plain):
    title = serializers.CharField()
    note = serializers.CharField()
    headers = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))


class MethodView(views.APIView):
    permission_classes = staff_endpoint(VIEW, CHANGE)

    @extend_schema(responses=RankingMethodSerializer)
    def get(self, request: Request) -> Response:
        """The method that ranks offers."""
        return Response({"method": current_method().value})

    @extend_schema(request=RankingMethodSerializer, responses=or_refused(RankingMethodSerializer))
    def put(self, request: Request) -> Response:
        """Use another."""
        if not may(request, CHANGE):
            raise exceptions.PermissionDenied
        data = validated(RankingMethodSerializer, request.data)
        set_method(Expansion(data["method"]))
        return Response(data)


class ExplainView(views.APIView):
    permission_classes = staff_endpoint(VIEW, CHANGE)

    @extend_schema(request=RankingTrySerializer, responses=or_refused(PhaseSerializer(many=True)))
    def post(self, request: Request) -> Response:
        """Every phase's scores for a list, by any method. Nothing is changed."""
        data = validated(RankingTrySerializer, request.data)
        household = None
        if "household" in data:
            # A ranking shows what a household buys.
            if not may(request, "accounts.view_household", "accounts.change_household"):
                raise exceptions.PermissionDenied
            household = Household.objects.filter(reference=data["household"]).first()
            if household is None:
                raise exceptions.ValidationError({"household": _("There is no such household.")})
        method = Expansion(data.get("method") or current_method())
        with within_limits("text"):
            tables = explain_list(data["text"], method, household, with_cart=data["with_cart"])
        return Response(PhaseSerializer(tables, many=True).data)

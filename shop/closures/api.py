from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.closures.closing import affected_by, close_day
from shop.core.api import Plain, or_refused, validated
from shop.fulfilment.access import staff_endpoint
from shop.fulfilment.api.serializers import DaySerializer


class ClosingSerializer(DaySerializer):
    reason = serializers.CharField(max_length=100, default="", allow_blank=True)


class AffectedSerializer(Plain):
    household = serializers.CharField(source="household.reference")
    emails = serializers.ListField(child=serializers.EmailField())
    phones = serializers.ListField(child=serializers.CharField())
    orders = serializers.ListField(child=serializers.CharField(), help_text="Their numbers.")
    standing = serializers.BooleanField(help_text="Its standing order falls on the day.")


class ClosureView(views.APIView):
    permission_classes = staff_endpoint("delivery.add_closedday")

    @extend_schema(parameters=[DaySerializer], responses=AffectedSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The households that closing the day would affect."""
        day = validated(DaySerializer, request.query_params)["day"]
        return Response(AffectedSerializer(affected_by(day), many=True).data)

    @extend_schema(request=ClosingSerializer, responses=or_refused(AffectedSerializer(many=True)))
    def post(self, request: Request) -> Response:
        """Close it: cancel its orders, release its places, and mail the households."""
        affected = close_day(**validated(ClosingSerializer, request.data), now=timezone.now())
        return Response(AffectedSerializer(affected, many=True).data)

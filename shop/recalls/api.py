from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from shop.core.api import Plain, or_refused, validated
from shop.fulfilment.access import staff_endpoint, staff_of
from shop.fulfilment.api.serializers import PeriodSerializer
from shop.fulfilment.substitutes import find_product
from shop.recalls.models import RECALL, Recall
from shop.recalls.reach import preview_recall, reach_of
from shop.recalls.recalling import lift_recall, recall_product


class ScopeSerializer(PeriodSerializer):
    sku = serializers.CharField(max_length=64, help_text="Or a barcode.")


class NewRecallSerializer(ScopeSerializer):
    advice = serializers.CharField(max_length=2000, help_text="What is wrong, and what to do.")


class ContactSerializer(Plain):
    household = serializers.CharField()
    emails = serializers.ListField(child=serializers.CharField())
    phones = serializers.ListField(child=serializers.CharField())
    orders = serializers.ListField(child=serializers.CharField())


class ReachSerializer(Plain):
    carts = serializers.IntegerField()
    expecting = ContactSerializer(many=True, help_text="By their open orders.")
    received = ContactSerializer(many=True)


class RecallSummarySerializer(serializers.ModelSerializer[Recall]):
    sku = serializers.CharField(source="product.sku")

    class Meta:
        model = Recall
        fields = ["id", "sku", "first_day", "last_day", "advice", "started_at", "lifted_at"]


class RecallSerializer(RecallSummarySerializer):
    reach = serializers.SerializerMethodField()

    class Meta:
        model = Recall
        fields = [*RecallSummarySerializer.Meta.fields, "reach"]

    @extend_schema_field(ReachSerializer)
    def get_reach(self, recall: Recall) -> Any:
        return ReachSerializer(reach_of(recall)).data


class RecallViewSet(viewsets.ReadOnlyModelViewSet[Recall]):
    """Recalls, newest first."""

    queryset = Recall.objects.select_related("product")
    permission_classes = staff_endpoint(RECALL)

    def get_serializer_class(self) -> Any:
        return RecallSummarySerializer if self.action == "list" else RecallSerializer

    @extend_schema(request=NewRecallSerializer, responses=or_refused(RecallSerializer))
    def create(self, request: Request) -> Response:
        """Recall a product. Sent again, it does only what is still undone."""
        data = validated(NewRecallSerializer, request.data)
        product = find_product(data.pop("sku"))
        recall = recall_product(product, **data, by=staff_of(request), now=timezone.now())
        return Response(RecallSerializer(recall).data)

    @extend_schema(request=ScopeSerializer, responses=or_refused(ReachSerializer))
    @action(["POST"], detail=False)
    def preview(self, request: Request) -> Response:
        """Whom a recall would reach. It changes nothing."""
        data = validated(ScopeSerializer, request.data)
        return Response(ReachSerializer(preview_recall(find_product(data.pop("sku")), **data)).data)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def lift(self, request: Request, pk: str) -> Response:
        """Allow the product to be put on sale again."""
        return Response(RecallSerializer(lift_recall(self.get_object(), timezone.now())).data)

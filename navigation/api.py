from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from navigation.aisles import Aisles
from shop.cart.visit import Visit
from shop.core.api import ErrorSerializer, Plain, validated
from shop.storefront.api import ProductSerializer


class NodeQuerySerializer(Plain):
    path = serializers.CharField(
        default="", allow_blank=True, help_text="A branch's; empty for the top."
    )
    page = serializers.IntegerField(default=1, min_value=1)
    az = serializers.BooleanField(default=False, help_text="The plain categories, A to Z.")


class CrumbSerializer(Plain):
    name = serializers.CharField(source="label")
    path = serializers.CharField(source="url")


class BranchSerializer(Plain):
    name = serializers.CharField(source="label")
    path = serializers.CharField()
    count = serializers.IntegerField(source="size")
    emoji = serializers.CharField()


class NodeSerializer(Plain):
    breadcrumbs = CrumbSerializer(source="node.breadcrumbs", many=True)
    count = serializers.IntegerField(source="node.size")
    promoted = ProductSerializer(many=True)
    split_by = serializers.CharField(source="node.split_by")
    branches = BranchSerializer(source="doors", many=True)
    products = ProductSerializer(many=True)
    page = serializers.IntegerField(source="page.number")
    pages = serializers.IntegerField(source="page.paginator.num_pages")


class NodeView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        parameters=[NodeQuerySerializer], responses={200: NodeSerializer, 404: ErrorSerializer}
    )
    def get(self, request: Request) -> Response:
        """A node of the caller's tree: promoted products and branches, or a page of products."""
        query = validated(NodeQuerySerializer, request.query_params)
        aisle = Visit.of(request).part(Aisles).open(query["path"], query["page"], az=query["az"])
        return Response(NodeSerializer(aisle).data)

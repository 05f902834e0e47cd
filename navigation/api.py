from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from navigation.aisles import Aisles
from navigation.refining import RefinementSerializer
from navigation.tree import path_to_url
from navigation.visits import COOKIE, keep_visit
from shop.cart.visit import Visit
from shop.catalogue.models import Product
from shop.core.api import ErrorSerializer, Plain, validated
from shop.storefront.api import ProductSerializer


class VisitSerializer(Plain):
    visit = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="Send the last one back, or keep cookies, and the order of branches holds.",
    )


class NodeQuerySerializer(VisitSerializer, RefinementSerializer):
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


class FilterOptionSerializer(Plain):
    name = serializers.CharField(source="label")
    step = serializers.CharField()
    count = serializers.IntegerField(source="size", help_text="In the node, before any filter.")


class FilterSerializer(Plain):
    name = serializers.CharField(source="title")
    options = FilterOptionSerializer(many=True)


class NodeSerializer(VisitSerializer):
    breadcrumbs = CrumbSerializer(source="node.breadcrumbs", many=True)
    count = serializers.IntegerField(source="node.size")
    promoted = ProductSerializer(many=True)
    split_by = serializers.CharField(source="node.split_by")
    branches = BranchSerializer(source="doors", many=True)
    suggested = ProductSerializer(many=True, help_text="To show after the last branch.")
    products = ProductSerializer(many=True)
    filters = FilterSerializer(many=True)
    page = serializers.IntegerField(source="page.number")
    pages = serializers.IntegerField(source="page.paginator.num_pages")


class StopSerializer(Plain):
    path = serializers.CharField()
    page = serializers.IntegerField()


class RouteSerializer(VisitSerializer):
    steps = StopSerializer(many=True, help_text="From the top. The last shows the product.")
    breadcrumbs = CrumbSerializer(many=True, help_text="Of the last step.")


class AislesView(views.APIView):
    permission_classes = [AllowAny]

    def aisles(self, token: str) -> Aisles:
        return Aisles(Visit.of(self.request), token or self.request.COOKIES.get(COOKIE, ""))

    def answer(self, aisles: Aisles, serializer: type[Plain], **values: object) -> Response:
        response = Response(serializer({"visit": aisles.token, **values}).data)
        keep_visit(response, aisles.token)
        return response


class NodeView(AislesView):
    @extend_schema(
        parameters=[NodeQuerySerializer],
        responses={200: NodeSerializer, 400: ErrorSerializer, 404: ErrorSerializer},
    )
    def get(self, request: Request) -> Response:
        """A page of a node of the caller's tree: promoted products and branches, or products.

        With a filter or a sort, it lists the products of the whole node.
        """
        query = validated(NodeQuerySerializer, request.query_params)
        aisles, refinement = self.aisles(query["visit"]), NodeQuerySerializer.refinement(query)
        aisle = aisles.open(query["path"], query["page"], refinement, az=query["az"])
        return self.answer(aisles, NodeSerializer, **vars(aisle))


class RouteView(AislesView):
    @extend_schema(
        parameters=[VisitSerializer],
        responses={200: RouteSerializer, 400: ErrorSerializer, 404: ErrorSerializer},
    )
    def get(self, request: Request, sku: str) -> Response:
        """The pages that lead to a product in the caller's tree."""
        aisles = self.aisles(validated(VisitSerializer, request.query_params)["visit"])
        route, crumbs = aisles.route(get_object_or_404(Product, sku=sku, on_sale=True))
        steps = [{"path": path_to_url(step.path), "page": step.turns + 1} for step in route.steps]
        return self.answer(aisles, RouteSerializer, steps=steps, breadcrumbs=crumbs)

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status, views
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.advisor import Advisor
from recommender.offers.basket import basket_offers
from recommender.offers.board import Board
from recommender.offers.dismissals import advertised, dismissed_offers, set_dismissed
from recommender.results.recording import note_shown
from recommender.search.api import within_limits
from recommender.search.current import keep_as_current
from recommender.search.matching import match_list
from shop.cart.visit import Visit
from shop.core.api import ErrorSerializer, Money, Plain, validated
from shop.storefront.api import ProductSerializer


class OfferSerializer(Plain):
    promotion = serializers.IntegerField(source="badge.offer.id")
    name = serializers.CharField(source="badge.offer.name")
    terms = serializers.CharField(source="badge.text")
    reason = serializers.CharField()
    score = serializers.FloatField(help_text="Comparable only within one answer.")
    product = ProductSerializer(source="tile")


class BesideCartSerializer(OfferSerializer):
    one_more_saves = Money(allow_null=True, help_text="If the cart is one short of this multibuy.")


class BasketOfferSerializer(Plain):
    promotion = serializers.IntegerField(source="offer.id")
    name = serializers.CharField(source="offer.name")
    terms = serializers.CharField()
    missing = Money(help_text="What is still to be spent on the products that it covers.")
    applied = serializers.BooleanField()


class DismissedSerializer(Plain):
    promotion = serializers.IntegerField(source="id")
    name = serializers.CharField()


class RankingQuerySerializer(Plain):
    list = serializers.CharField(
        default="", allow_blank=True, help_text="A shopping list to rank from, as well as the cart."
    )


def board_for(request: Request) -> Board:
    visit = Visit.of(request)
    if text := validated(RankingQuerySerializer, request.query_params)["list"]:
        visit.session = dict(visit.session.items())  # so that it holds for this call alone
        with within_limits("list"):
            keep_as_current(visit.part(Advisor), match_list(visit.part(Advisor), text))
    return visit.part(Board)


class OffersView(generics.GenericAPIView[Any]):
    permission_classes = [AllowAny]
    serializer_class = OfferSerializer

    @extend_schema(parameters=[RankingQuerySerializer], responses=OfferSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The open product offers, ranked for the caller's cart and list."""
        board = board_for(request)
        suggestions = board.page(self.paginate_queryset(board.ranked.tolist()) or ())
        note_shown((each.badge.offer for each in suggestions), ranked=True)
        return self.get_paginated_response(OfferSerializer(suggestions, many=True).data)


class BesideCartView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[RankingQuerySerializer], responses=BesideCartSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The five offers that the shop shows beside the cart."""
        suggestions = board_for(request).beside_cart()
        note_shown((each.badge.offer for each in suggestions), ranked=True)
        return Response(BesideCartSerializer(suggestions, many=True).data)


class BasketOffersView(generics.ListAPIView[Any]):
    """The open basket and delivery offers, with the cart's progress toward each."""

    permission_classes = [AllowAny]
    serializer_class = BasketOfferSerializer

    def get_queryset(self) -> Any:
        return basket_offers(Visit.of(self.request).contents)

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        note_shown((each.offer for each in page or ()), ranked=False)
        return page


class DismissedView(generics.ListAPIView[Any]):
    """The running offers that the caller has dismissed, latest first."""

    permission_classes = [AllowAny]
    serializer_class = DismissedSerializer

    def get_queryset(self) -> Any:
        return dismissed_offers(Visit.of(self.request))


class DismissalView(views.APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=None, responses={204: None, 404: ErrorSerializer})
    def put(self, request: Request, promotion: int) -> Response:
        """Stop showing this offer. The cart still gets it."""
        visit = Visit.of(request)
        if advertised(visit, promotion) is None:
            raise Http404
        set_dismissed(visit, promotion, dismissed=True)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, promotion: int) -> Response:
        """Bring it back."""
        set_dismissed(Visit.of(request), promotion, dismissed=False)
        return Response(status=status.HTTP_204_NO_CONTENT)

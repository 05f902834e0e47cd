from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.filters import SearchFilter
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.desk.api import previews
from recommender.desk.api.serializers import (
    DraftSerializer,
    EditSerializer,
    LaterQuoteSerializer,
    PromotionChangeSerializer,
    PromotionSerializer,
)
from recommender.desk.pages import editor_of
from recommender.desk.picker import look_up
from recommender.desk.preview import preview_of
from recommender.desk.proposal import Proposal
from recommender.desk.reach import find_reach
from shop.cart.api import QuoteSerializer
from shop.cart.contents import Contents
from shop.clients.idempotency import idempotent
from shop.core.api import or_refused, validated
from shop.fulfilment.access import staff_endpoint
from shop.promotions import services
from shop.promotions.future import start_of
from shop.promotions.history import Editor
from shop.promotions.models import (
    ADD,
    CHANGE,
    DELETE,
    VIEW,
    Change,
    Promotion,
    State,
    Via,
    normal_code,
    scope_column,
)
from shop.promotions.till import Till

# Every other action only reads.
PERMISSIONS = {
    **dict.fromkeys(["create", "duplicate"], ADD),
    **dict.fromkeys(["partial_update", "pause", "resume", "end"], CHANGE),
    "destroy": DELETE,
}
_ONE = or_refused(PromotionSerializer)
_MADE = or_refused(PromotionSerializer, status.HTTP_201_CREATED)
_PREVIEW: dict[str, Any] = {
    "parameters": [previews.PreviewOptionsSerializer],
    "responses": or_refused(previews.FullPreviewSerializer),
}


class PromotionFilter(filters.FilterSet):
    state = filters.ChoiceFilter(choices=State.choices)
    code = filters.CharFilter(lookup_expr="iexact")

    class Meta:
        model = Promotion
        fields = ["kind"]


class PromotionViewSet(viewsets.ReadOnlyModelViewSet[Promotion]):
    """Promotions, newest first."""

    queryset = Promotion.objects.none()
    serializer_class = PromotionSerializer
    filter_backends = [filters.DjangoFilterBackend, SearchFilter]
    filterset_class = PromotionFilter
    search_fields = ["name", "code"]

    def get_permissions(self) -> list[Any]:
        return [each() for each in staff_endpoint(PERMISSIONS.get(self.action, VIEW))]

    def get_queryset(self) -> QuerySet[Promotion]:
        promotions = Promotion.objects.with_state(timezone.now()).order_by("-pk")
        return promotions.annotate(
            skus=scope_column("products", "product__sku"),
            category_ids=scope_column("categories", "category"),
            brand_ids=scope_column("brands", "brand"),
        )

    @property
    def editor(self) -> Editor:
        return editor_of(self.request, Via.API)

    @extend_schema(request=DraftSerializer, responses=_MADE)
    @idempotent
    def create(self, request: Request) -> Response:
        """Add a promotion."""
        draft = DraftSerializer(data=request.data).draft(Promotion())
        saved = services.save_draft(draft, self.editor)
        return self._answer(saved.pk, status.HTTP_201_CREATED)

    @extend_schema(request=EditSerializer, responses=_ONE)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the fields sent. It is refused if `version` is no longer the latest."""
        sent = EditSerializer(data=request.data)
        draft = sent.draft(self.get_object())
        saved = services.save_draft(draft, self.editor, sent.validated_data["version"])
        return self._answer(saved.pk)

    @extend_schema(responses=or_refused(None, status.HTTP_204_NO_CONTENT))
    def destroy(self, request: Request, pk: str) -> Response:
        """Delete one that no order has used."""
        services.delete_promotions([self.get_object().pk], self.editor)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses=_ONE)
    @action(["POST"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        """Stop it until it is resumed."""
        return self._set_paused(paused=True)

    @extend_schema(request=None, responses=_ONE)
    @action(["POST"], detail=True)
    def resume(self, request: Request, pk: str) -> Response:
        """Let it run on its days."""
        return self._set_paused(paused=False)

    @extend_schema(request=None, responses=_ONE)
    @action(["POST"], detail=True)
    def end(self, request: Request, pk: str) -> Response:
        """End it now, for good."""
        promotion = self.get_object()
        services.end_promotions([promotion.pk], self.editor, timezone.now())
        return self._answer(promotion.pk)

    @extend_schema(request=None, responses=_MADE)
    @idempotent
    @action(["POST"], detail=True)
    def duplicate(self, request: Request, pk: str) -> Response:
        """Make a paused copy."""
        [copy] = services.duplicate_promotions([self.get_object().pk], self.editor, timezone.now())
        return self._answer(copy.pk, status.HTTP_201_CREATED)

    @extend_schema(responses=PromotionChangeSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def history(self, request: Request, pk: str) -> Response:
        """Who changed what in it, newest first."""
        return self._changes(self.get_object().changes.all())

    @extend_schema(responses=PromotionChangeSerializer(many=True))
    @action(detail=False, filter_backends=[])
    def changes(self, request: Request) -> Response:
        """The history of all promotions, with those that have been deleted."""
        return self._changes(Change.objects.all())

    @extend_schema(request=DraftSerializer, operation_id="staff_promotions_preview_new", **_PREVIEW)
    @action(["POST"], detail=False, url_path="preview")
    def preview_new(self, request: Request) -> Response:
        """A new promotion's tile, worked basket, overlaps, warnings and reach. Nothing is saved."""
        return self._preview(DraftSerializer(data=request.data), Promotion())

    @extend_schema(request=DraftSerializer(partial=True), **_PREVIEW)
    @action(["POST"], detail=True)
    def preview(self, request: Request, pk: str) -> Response:
        """The same for this promotion, with the fields sent changed."""
        return self._preview(DraftSerializer(data=request.data, partial=True), self.get_object())

    @extend_schema(
        parameters=[previews.PickerQuerySerializer], responses=or_refused(previews.PickerSerializer)
    )
    @action(detail=False)
    def picker(self, request: Request) -> Response:
        """The categories, brands and products that match a few words or a SKU."""
        query = validated(previews.PickerQuerySerializer, request.query_params)["q"]
        return Response(previews.PickerSerializer(look_up(query)).data)

    @extend_schema(request=LaterQuoteSerializer, responses=or_refused(QuoteSerializer))
    @action(["POST"], detail=False)
    def quote(self, request: Request) -> Response:
        """Price these lines with the promotions of a later day, at today's shelf prices."""
        data = validated(LaterQuoteSerializer, request.data)
        till = Till(start_of(data["day"], timezone.now()))
        codes = list(dict.fromkeys(map(normal_code, data["codes"])))
        return Response(QuoteSerializer(Contents(till, data["lines"], codes)).data)

    def _answer(self, pk: int, code: int = status.HTTP_200_OK) -> Response:
        return Response(PromotionSerializer(self.get_queryset().get(pk=pk)).data, code)

    def _set_paused(self, *, paused: bool) -> Response:
        promotion = self.get_object()
        services.set_paused([promotion.pk], self.editor, timezone.now(), paused=paused)
        return self._answer(promotion.pk)

    def _changes(self, changes: QuerySet[Any]) -> Response:
        page = self.paginate_queryset(changes)
        return self.get_paginated_response(PromotionChangeSerializer(page, many=True).data)

    def _preview(self, sent: DraftSerializer, stored: Promotion) -> Response:
        options = validated(previews.PreviewOptionsSerializer, self.request.query_params.dict())
        draft = sent.draft(stored)
        draft.check()
        proposal = Proposal(draft, timezone.now())
        reach = find_reach(proposal) if options["reach"] else None
        answer = {"preview": preview_of(proposal), "reach": reach}
        return Response(previews.FullPreviewSerializer(answer).data)

from typing import Any

from django.http import Http404
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from shop.accounts.models import household_of
from shop.cart.api import WantedSerializer, WarningSerializer, by_product
from shop.cart.services import MAX_LINES
from shop.catalogue.snapshot import current_catalogue
from shop.core.api import Money, Plain, or_refused, validated
from shop.delivery.api import OwnAddress, SlotSerializer
from shop.standing import schedule
from shop.standing.filling import obstacle
from shop.standing.models import Occurrence, Regular, StandingOrder
from shop.standing.regulars import add_regulars
from shop.standing.views import goods_of


class RegularSerializer(serializers.ModelSerializer[Regular]):
    sku = serializers.CharField(source="product.sku")
    name = serializers.CharField(source="product.title")
    problem = serializers.SerializerMethodField(help_text="Why it cannot be ordered in full.")
    warnings = serializers.SerializerMethodField()

    class Meta:
        model = Regular
        fields = ["sku", "name", "quantity", "problem", "warnings"]

    def get_problem(self, regular: Regular) -> str:
        return obstacle(regular.standing, regular.product, regular.quantity)

    @extend_schema_field(WarningSerializer(many=True))
    def get_warnings(self, regular: Regular) -> Any:
        screen = regular.standing.household.screen(current_catalogue())
        return WarningSerializer(screen.warnings(regular.product), many=True).data


class OccurrenceSerializer(serializers.ModelSerializer[Occurrence]):
    announce_at = serializers.DateTimeField()
    is_called_off = serializers.BooleanField(help_text="Skipped, missed, or its order cancelled.")

    class Meta:
        model = Occurrence
        fields = ["day", "stage", "reason", "announce_at", "cutoff_at", "order", "is_called_off"]


class StandingOrderSerializer(serializers.ModelSerializer[StandingOrder]):
    # As text: OpenAPI's format for a time needs an offset, which these do not have.
    starts = serializers.CharField(help_text="HH:MM:SS, in the shop's time zone.")
    ends = serializers.CharField(help_text="HH:MM:SS, in the shop's time zone.")
    cap = Money(allow_null=True)
    regulars = serializers.SerializerMethodField()
    upcoming = serializers.SerializerMethodField()

    class Meta:
        model = StandingOrder
        fields = [
            *("state", "pause_reason", "method", "starts", "ends", "first_day", "every_weeks"),
            *("address", "note", "cap", "age_confirmed", "regulars", "upcoming"),
        ]

    @extend_schema_field(RegularSerializer(many=True))
    def get_regulars(self, standing: StandingOrder) -> Any:
        return RegularSerializer(standing.regulars.select_related("product__brand"), many=True).data

    @extend_schema_field(OccurrenceSerializer(many=True))
    def get_upcoming(self, standing: StandingOrder) -> Any:
        return OccurrenceSerializer(schedule.upcoming(standing, timezone.now()), many=True).data


class StandingTermsSerializer(Plain):
    slot = serializers.CharField(
        max_length=60,
        default="",
        allow_blank=True,
        help_text="The next delivery's key from /slots/. Leave it out to keep the day and time.",
    )
    every_weeks = serializers.ChoiceField(StandingOrder.Rhythm.choices, default=1)
    address = OwnAddress()
    note = serializers.CharField(max_length=500, default="", allow_blank=True)
    cap = Money(default=None, allow_null=True, help_text="Add suggestions up to this total.")
    age_confirmed = serializers.BooleanField(default=False)
    regulars = serializers.ListField(
        child=WantedSerializer(),
        max_length=MAX_LINES,
        default=list,
        help_text="New quantities. 0 removes; products left out stay as they are.",
    )

    def validate_regulars(self, lines: list[dict[str, Any]]) -> dict[int, int]:
        return {product.pk: each for product, each in by_product(lines, on_sale=False).items()}


class StandingDaySerializer(Plain):
    day = serializers.DateField()


class RegularsSourceSerializer(Plain):
    order = serializers.IntegerField(
        default=None, allow_null=True, help_text="One of the household's. Left out, the cart."
    )


class StandingOrderView(views.APIView):
    @extend_schema(responses=StandingOrderSerializer)
    def get(self, request: Request) -> Response:
        """The household's standing order, with its next days."""
        return _as_it_is_now(request)

    @extend_schema(request=StandingTermsSerializer, responses=or_refused(StandingOrderSerializer))
    def put(self, request: Request) -> Response:
        """Start it, or change it. An order that has been announced stays as it is."""
        data = validated(StandingTermsSerializer, request.data, request=request)
        regulars = data.pop("regulars")
        terms = schedule.Terms(**data)
        schedule.save_standing(household_of(request), terms, timezone.now(), regulars)
        return _as_it_is_now(request)

    @extend_schema(responses={status.HTTP_204_NO_CONTENT: None})
    def delete(self, request: Request) -> Response:
        """End it, and release its places."""
        schedule.end(_own(request), timezone.now())
        return Response(status=status.HTTP_204_NO_CONTENT)


class RegularsView(views.APIView):
    @extend_schema(request=RegularsSourceSerializer, responses=StandingOrderSerializer)
    def post(self, request: Request) -> Response:
        """Make the goods of the cart or of an order regulars, in at least their quantities."""
        order_id = validated(RegularsSourceSerializer, request.data)["order"]
        add_regulars(_own(request), goods_of(request, order_id))
        return _as_it_is_now(request)


class FirstSlotsView(views.APIView):
    @extend_schema(responses=SlotSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The slots that are far enough ahead to start a standing order in."""
        return Response(SlotSerializer(schedule.first_openings(timezone.now()), many=True).data)


class StateView(views.APIView):
    @extend_schema(request=None, responses=or_refused(StandingOrderSerializer))
    def post(self, request: Request, *, active: bool) -> Response:
        """Pausing releases its places; resuming takes those that are still free."""
        (schedule.resume if active else schedule.pause)(_own(request), timezone.now())
        return _as_it_is_now(request)


class DayView(views.APIView):
    @extend_schema(request=StandingDaySerializer, responses=or_refused(StandingOrderSerializer))
    def post(self, request: Request, *, wanted: bool) -> Response:
        """Skipping a day releases its place or cancels its order; restoring takes it again."""
        day = validated(StandingDaySerializer, request.data)["day"]
        (schedule.restore if wanted else schedule.skip)(_own(request), day, timezone.now())
        return _as_it_is_now(request)


def _own(request: Request) -> StandingOrder:
    if standing := schedule.standing_of(household_of(request)):
        return standing
    raise Http404


def _as_it_is_now(request: Request) -> Response:
    return Response(StandingOrderSerializer(_own(request)).data)

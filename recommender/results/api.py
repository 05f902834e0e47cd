from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers, status, views, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from recommender.results import reports
from recommender.results.findings import Finding, Findings
from recommender.results.models import MAX_SHARE, MIN_SHARE, Trial
from recommender.results.readings import PRIMARY
from recommender.results.statistics import Verdict
from recommender.results.trials import start_trial, stop_trial
from shop.core.api import ErrorSerializer, Money, Plain, or_refused, validated
from shop.core.current import current_shop
from shop.fulfilment.access import staff_endpoint
from shop.fulfilment.forms import PLAUSIBLE_DAY
from shop.promotions.models import CHANGE, VIEW, Promotion

READERS, SWITCHERS = staff_endpoint(VIEW), staff_endpoint(CHANGE)
VERDICTS = [each.value for each in Verdict]


class ResultsPeriodSerializer(Plain):
    first_day = serializers.DateField(required=False, validators=PLAUSIBLE_DAY)
    last_day = serializers.DateField(required=False, validators=PLAUSIBLE_DAY)


class ResultsQuerySerializer(ResultsPeriodSerializer):
    ordering = serializers.ChoiceField(reports.ORDERINGS, default=reports.USUAL_ORDERING)


class FiguresSerializer(Plain):
    shown = serializers.IntegerField(help_text="Once for each shopper and day.")
    added = serializers.IntegerField(help_text="Once for each shopper and day.")
    added_after_shown = serializers.IntegerField()
    bought = serializers.IntegerField(help_text="Orders.")
    units = serializers.IntegerField()
    revenue = Money()
    discount = Money()


class PromotionResultSerializer(Plain):
    promotion = serializers.IntegerField(source="promotion.pk")
    name = serializers.CharField(source="promotion.name")
    figures = FiguresSerializer()


class DayResultSerializer(Plain):
    day = serializers.DateField()
    figures = FiguresSerializer()


class DailyResultsSerializer(Plain):
    total = FiguresSerializer()
    days = DayResultSerializer(many=True)


class ResultsView(generics.GenericAPIView[Any]):
    permission_classes = READERS
    serializer_class = PromotionResultSerializer

    @extend_schema(
        operation_id="staff_results_list",
        parameters=[ResultsQuerySerializer],
        responses=or_refused(PromotionResultSerializer(many=True)),
    )
    def get(self, request: Request) -> Response:
        """Each promotion that was shown, added or bought; by default in the last four weeks."""
        query = validated(ResultsQuerySerializer, request.query_params)
        period = reports.chosen_period(query.get("first_day"), query.get("last_day"))
        rows = self.paginate_queryset(reports.by_promotion(period, query["ordering"]))
        return self.get_paginated_response(PromotionResultSerializer(rows, many=True).data)


class DailyResultsView(views.APIView):
    permission_classes = READERS

    @extend_schema(
        parameters=[ResultsPeriodSerializer], responses=or_refused(DailyResultsSerializer)
    )
    def get(self, request: Request, promotion: int | None = None) -> Response:
        """Each day of the period, for one promotion or for all together."""
        found = None if promotion is None else get_object_or_404(Promotion, pk=promotion)
        query = validated(ResultsPeriodSerializer, request.query_params)
        period = reports.chosen_period(query.get("first_day"), query.get("last_day"), found)
        days = reports.by_day(period, found)
        return Response(DailyResultsSerializer({"total": reports.total(days), "days": days}).data)


@extend_schema_field(OpenApiTypes.DOUBLE)
class Estimated(serializers.Field[Any, Any, float, Any]):
    """The estimate's figure of this field's name. Money is in major units."""

    def __init__(self, **options: Any) -> None:
        super().__init__(source="*", **options)

    def to_representation(self, value: Finding) -> float:
        digits = current_shop().money.digits if value.measure.is_money else 0
        return float(round(getattr(value.estimate, str(self.field_name)) / 10**digits, 4))


class FindingSerializer(Plain):
    measure = serializers.CharField(source="measure.name")
    title = serializers.CharField(source="measure.title")
    week = serializers.IntegerField()
    personal = Estimated()
    plain = Estimated()
    difference = Estimated(help_text="Personal less plain.")
    low = Estimated(help_text="All of a measure's intervals hold together with 95% confidence.")
    high = Estimated()
    verdict = serializers.ChoiceField(VERDICTS, source="estimate.verdict")
    households_needed = serializers.IntegerField(
        source="estimate.households_needed", help_text="To show a difference of 10%, roughly."
    )


class GroupsSerializer(Plain):
    personal = serializers.IntegerField()
    plain = serializers.IntegerField()


class TrialSerializer(Plain):
    id = serializers.IntegerField(source="trial.pk")
    share = serializers.IntegerField(source="trial.share")
    started_at = serializers.DateTimeField(source="trial.started_at")
    ends_at = serializers.DateTimeField(source="trial.ends_at")
    next_reading_at = serializers.DateTimeField(source="trial.next_reading_at", allow_null=True)
    running = serializers.BooleanField(source="is_running")
    households = GroupsSerializer()
    verdict = serializers.ChoiceField(VERDICTS, help_text=f"Of `{PRIMARY.name}`.")
    headline = serializers.CharField()
    explanation = serializers.CharField()
    measures = FindingSerializer(many=True, help_text="At the latest reading.")
    weeks = FindingSerializer(many=True, help_text=f"`{PRIMARY.name}` at each reading.")


class NewTrialSerializer(Plain):
    share = serializers.IntegerField(
        min_value=MIN_SHARE,
        max_value=MAX_SHARE,
        default=MAX_SHARE,
        help_text="The percentage of households that get the plain ranking.",
    )


class TrialViewSet(viewsets.GenericViewSet[Trial]):
    queryset = Trial.objects.all()
    serializer_class = TrialSerializer

    def get_permissions(self) -> list[BasePermission]:
        return [each() for each in (SWITCHERS if self.request.method == "POST" else READERS)]

    def list(self, request: Request) -> Response:
        """Trials of the personal ranking against a plain one, latest first."""
        trials = self.paginate_queryset(self.get_queryset()) or ()
        return self.get_paginated_response([_described(each) for each in trials])

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(_described(self.get_object()))

    @extend_schema(
        request=NewTrialSerializer, responses=or_refused(TrialSerializer, status.HTTP_201_CREATED)
    )
    def create(self, request: Request) -> Response:
        """Start one."""
        trial = start_trial(validated(NewTrialSerializer, request.data)["share"], timezone.now())
        return Response(_described(trial), status.HTTP_201_CREATED)

    @extend_schema(request=None, responses={200: TrialSerializer, 404: ErrorSerializer})
    @action(["POST"], detail=True)
    def stop(self, request: Request, pk: str) -> Response:
        """Its result is that of its last whole week."""
        return Response(_described(stop_trial(self.get_object(), timezone.now())))


def _described(trial: Trial) -> Any:
    return TrialSerializer(Findings(trial, timezone.now())).data

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, views
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.status.health import Health
from evaluation.status.tasks import request_evaluation
from evaluation.status.views import EVALUATORS, READERS
from shop.core.api import Plain
from shop.fulfilment.access import staff_endpoint


class StatusProblemSerializer(Plain):
    code = serializers.CharField()
    title = serializers.CharField()
    advice = serializers.CharField()


class ModelsSerializer(Plain):
    shop_fitted_at = serializers.DateTimeField(allow_null=True)
    households = serializers.IntegerField()
    stale = serializers.IntegerField()
    oldest_week = serializers.DateField(allow_null=True)


class ProcessSerializer(Plain):
    alive = serializers.BooleanField()
    seen_at = serializers.DateTimeField(allow_null=True)


class BacklogSerializer(Plain):
    waiting = serializers.IntegerField()
    oldest_at = serializers.DateTimeField(allow_null=True, help_text="Only the default broker's.")


class QueueSerializer(ProcessSerializer):
    name = serializers.CharField()
    task = serializers.CharField(help_text="The one in hand; else empty.")
    backlog = BacklogSerializer(allow_null=True)


class MailStatusSerializer(Plain):
    waiting = serializers.IntegerField()
    retrying = serializers.IntegerField()
    oldest_due_at = serializers.DateTimeField(allow_null=True)


class TaskFailureSerializer(Plain):
    task = serializers.CharField(help_text="`mail` for messages that were given up.")
    error = serializers.CharField()
    times = serializers.IntegerField()
    last_at = serializers.DateTimeField()


class OutcomeSerializer(Plain):
    measure = serializers.CharField()
    larder = serializers.FloatField()
    rival = serializers.CharField()
    rivals_figure = serializers.FloatField()
    ratio = serializers.FloatField()
    low = serializers.FloatField(help_text="Of the ratio's 95% interval.")
    high = serializers.FloatField()
    lower_is_better = serializers.BooleanField()
    households = serializers.IntegerField()


class EvaluationSerializer(Plain):
    subject = serializers.CharField(source="stored.subject")
    finished_at = serializers.DateTimeField(source="stored.finished_at", allow_null=True)
    verdict = serializers.CharField()
    progress = serializers.CharField()
    outcome = OutcomeSerializer(allow_null=True)


class ShopStatusSerializer(Plain):
    headline = serializers.CharField()
    problems = StatusProblemSerializer(many=True, help_text="Empty if all is well.")
    models = ModelsSerializer()
    broker_answers = serializers.BooleanField()
    scheduler = ProcessSerializer()
    queues = QueueSerializer(many=True)
    mail = MailStatusSerializer()
    failures = TaskFailureSerializer(many=True)
    evaluations = EvaluationSerializer(many=True)


class StatusView(views.APIView):
    permission_classes = staff_endpoint(*READERS)

    @extend_schema(responses=ShopStatusSerializer)
    def get(self, request: Request) -> Response:
        """The models' age, the queues, mail, failures and the latest evaluation."""
        return Response(ShopStatusSerializer(Health(timezone.now())).data)


class EvaluationView(views.APIView):
    permission_classes = staff_endpoint(*EVALUATORS)

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Queue an evaluation. Asking again while it waits changes nothing."""
        request_evaluation()
        return Response(status=status.HTTP_202_ACCEPTED)

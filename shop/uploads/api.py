"""Uploads and exports. Each kind takes the permissions to add and to change what it holds."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, generics, mixins, serializers, status, views, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from shop.core.api import Plain, or_refused, validated
from shop.core.parsing import TooLarge
from shop.fulfilment.access import staff_of
from shop.imports.api import ReportSerializer
from shop.imports.reading.reader import MAX_HEADING
from shop.imports.reading.sheets import MAX_BYTES, too_large
from shop.uploads import services
from shop.uploads.kinds import KINDS, kinds_for, may_import
from shop.uploads.models import DateOrder, DecimalMark, Subject, Upload

# What a multipart body holds besides the file.
ENVELOPE_BYTES = 2**14
EXPORTS = [str(name) for name, kind in KINDS.items() if kind.exporter]


class MayImport(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return may_import(request)


class FileParser(MultiPartParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        if int(parser_context["request"].META["CONTENT_LENGTH"]) > MAX_BYTES + ENVELOPE_BYTES:
            raise TooLarge(too_large())
        return super().parse(stream, media_type, parser_context)


class NewUploadSerializer(Plain):
    kind = serializers.ChoiceField(Subject.choices)
    file = serializers.FileField()


class ReadingSerializer(Plain):
    sheet = serializers.CharField(max_length=200, required=False, trim_whitespace=False)
    decimal_mark = serializers.ChoiceField(DecimalMark.choices, required=False, allow_blank=True)
    date_order = serializers.ChoiceField(DateOrder.choices, required=False, allow_blank=True)
    mapping = serializers.DictField(
        child=serializers.CharField(max_length=MAX_HEADING, allow_blank=True),
        required=False,
        help_text='The column that each heading is read as, or "" to ignore it.',
    )


class PreviewedSerializer(Plain):
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    percent = serializers.IntegerField(source="progress.percent", help_text="Of the work in hand.")

    class Meta:
        model = Upload
        fields = ["id", "kind", "name", "created_at", "stage", "percent", "version"]


class UploadReportSerializer(UploadSerializer):
    report = ReportSerializer()

    class Meta:
        model = Upload
        fields = [*UploadSerializer.Meta.fields, "report"]


class UploadListView(generics.ListAPIView[Upload]):
    permission_classes = [MayImport]
    parser_classes = [FileParser]
    serializer_class = UploadSerializer
    queryset = Upload.objects.none()

    def get_queryset(self) -> QuerySet[Upload]:
        return services.uploads_for(self.request.user).defer("outcome", "mapping")

    @extend_schema(
        request=NewUploadSerializer,
        responses=or_refused(UploadReportSerializer, status.HTTP_201_CREATED),
    )
    def post(self, request: Request) -> Response:
        """Upload a file and have it checked. Nothing is imported until it is applied."""
        data = validated(NewUploadSerializer, request.data)
        if data["kind"] not in kinds_for(request.user):
            raise exceptions.PermissionDenied
        upload = services.start_upload(by=staff_of(request), now=timezone.now(), **data)
        return Response(UploadReportSerializer(upload).data, status.HTTP_201_CREATED)


class UploadViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[Upload]):
    """An uploaded file's stage, progress and report."""

    permission_classes = [MayImport]
    serializer_class = UploadReportSerializer
    queryset = Upload.objects.none()

    def get_queryset(self) -> QuerySet[Upload]:
        return services.uploads_for(self.request.user)

    @extend_schema(request=ReadingSerializer, responses=or_refused(UploadReportSerializer))
    def partial_update(self, request: Request, pk: str) -> Response:
        """Say how the file is to be read, and have it checked again."""
        upload = self.get_object()
        services.reread_upload(upload, timezone.now(), **validated(ReadingSerializer, request.data))
        return self.retrieve(request)

    @extend_schema(request=PreviewedSerializer, responses=or_refused(UploadReportSerializer))
    @action(["POST"], detail=True)
    def apply(self, request: Request, pk: str) -> Response:
        """Have the worker import it as this version of its report says."""
        upload = self.get_object()
        services.apply_upload(
            upload, by=staff_of(request), **validated(PreviewedSerializer, request.data)
        )
        return self.retrieve(request)

    @extend_schema(responses=or_refused(None, status.HTTP_204_NO_CONTENT))
    def destroy(self, request: Request, pk: str) -> Response:
        """Forget the file and its report. What was imported stays."""
        services.discard_upload(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class ExportView(views.APIView):
    permission_classes = [MayImport]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only CSV still gets its errors, as JSON."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=EXPORTS)],
        responses={(status.HTTP_200_OK, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Everything of that kind, in the columns that an import reads."""
        if kind not in EXPORTS:
            raise exceptions.NotFound
        if kind not in kinds_for(request.user):
            raise exceptions.PermissionDenied
        return services.export_download(kind, timezone.now())

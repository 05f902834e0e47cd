"""A `Report`, as the endpoints that import give it."""

from rest_framework import serializers

from shop.core.api import Plain


class FileColumnSerializer(Plain):
    heading = serializers.CharField()
    example = serializers.CharField()
    read_as = serializers.CharField(help_text="Empty if it is ignored.")


class ImportDifferenceSerializer(Plain):
    column = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()


class ImportEntrySerializer(Plain):
    key = serializers.CharField()
    name = serializers.CharField()
    differences = ImportDifferenceSerializer(many=True)


class PriceJumpSerializer(Plain):
    sku = serializers.CharField()
    name = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()
    percent = serializers.IntegerField()


class RefusedCellSerializer(Plain):
    row = serializers.IntegerField()
    column = serializers.CharField()
    cause = serializers.CharField()


class ImportOutcomeSerializer(Plain):
    """The lists hold 100 at most, written for people to read."""

    added = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())
    additions = ImportEntrySerializer(many=True)
    changes = ImportEntrySerializer(many=True)
    price_jumps = PriceJumpSerializer(many=True)
    price_jump_count = serializers.IntegerField()


class ReportSerializer(ImportOutcomeSerializer):
    layout = serializers.CharField(help_text="The shop whose export it is, if any.")
    sheet = serializers.CharField()
    sheets = serializers.ListField(child=serializers.CharField())
    columns = FileColumnSerializer(many=True)
    unmatched = serializers.ListField(child=serializers.CharField())
    unmatched_count = serializers.IntegerField()
    refused = RefusedCellSerializer(many=True)
    refused_count = serializers.IntegerField(help_text="In rows.")
    error = serializers.CharField(help_text="Why the file as a whole cannot be imported.")

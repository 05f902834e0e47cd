"""Quick output for serializers. A matched list alone is hundreds of products."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from rest_framework import serializers
from rest_framework.fields import Field, SkipField

T = TypeVar("T")
AnyField = Field[Any, Any, Any, Any]
Reader = Callable[[Any], Any]

# What these fields' `to_representation` comes to.
_CASTS: dict[type, Reader] = {serializers.CharField: str, serializers.IntegerField: int}


# The same output as its base, with each field's way worked out once for all rows. It has no
# docstring, which the schema would show for every serializer that lacks its own.
class Quick(serializers.Serializer[T]):
    def to_representation(self, instance: T) -> dict[str, Any]:
        if isinstance(instance, dict):
            return super().to_representation(instance)
        row = {}
        for name, field, read, write in self._plan:
            try:
                value = read(instance)
            except (AttributeError, ObjectDoesNotExist, SkipField):
                try:
                    value = field.get_attribute(instance)  # it knows of defaults and nulls
                except SkipField:
                    continue
            if callable(value):
                value = field.get_attribute(instance)
            row[name] = None if value is None else write(value)
        return row

    @cached_property
    def _plan(self) -> list[tuple[str, AnyField, Reader, Reader]]:
        return [
            (name, field, _reader(field), _CASTS.get(type(field), field.to_representation))
            for name, field in self.fields.items()
            if not field.write_only
        ]


def _reader(field: AnyField) -> Reader:
    if field.source_attrs and type(field).get_attribute is Field.get_attribute:
        return attrgetter(".".join(field.source_attrs))
    return field.get_attribute

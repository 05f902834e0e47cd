"""Pages for a client that must miss nothing, while the shop goes on changing."""

from datetime import datetime
from typing import Any

from django.db import connection
from rest_framework import serializers
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response


def settled_until() -> datetime:
    """No change from before it is still to commit. A long import is why that is not just now."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT least(now(), min(xact_start)) FROM pg_stat_activity"
            " WHERE datname = current_database() AND backend_type = 'client backend'"
        )
        moment: datetime = cursor.fetchone()[0]
        return moment


class SyncPagination(CursorPagination):
    ordering = "id"
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 500

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        self.as_of = settled_until()
        return super().paginate_queryset(*args, **kwargs)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["as_of"] = serializers.DateTimeField().to_representation(self.as_of)
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        page["required"].append("as_of")
        page["properties"]["as_of"] = {
            "type": "string",
            "format": "date-time",
            "description": "Keep the first page's, as `changed_since` for the next time.",
        }
        return page

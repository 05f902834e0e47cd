from django.urls.converters import PathConverter


class KeyConverter(PathConverter):
    """A SKU or a code. It may hold slashes, but no NUL, which PostgreSQL cannot compare."""

    regex = r"[^\x00]{1,64}"

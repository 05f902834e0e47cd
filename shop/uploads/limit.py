from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler

from shop.core.parsing import MAX_BODY_BYTES
from shop.imports.reading.sheets import MAX_BYTES

# With room above a file's own limit, in which its form can still say what is wrong.
MAX_FORM_BYTES = 2 * MAX_BYTES


class SizeLimit(FileUploadHandler):
    """Django writes a form's files to disk before any view has asked who sent them."""

    def handle_raw_input(self, input_data: Any, meta: Any, content_length: int, *rest: Any) -> None:
        assert self.request
        is_staff = self.request.user.is_staff  # nobody else has a file to send
        limit = MAX_FORM_BYTES if is_staff else MAX_BODY_BYTES
        if content_length > limit:
            raise RequestDataTooBig(f"A form can be {limit} bytes at most.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        """The handlers that follow keep the file."""

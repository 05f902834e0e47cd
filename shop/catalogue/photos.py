"""Product photos: stored re-encoded, under the hash of their content, so they can be cached."""

import hashlib
import io
import os
import time
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

FOLDER = "photos"
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
MAX_BYTES = 25 * 2**20
MAX_PIXELS = 64_000_000
PHOTO_EDGE = 1200
THUMBNAIL_EDGE = 400
DAY_SECONDS = 24 * 3600
# For a backup that is under way, and for a dump that is restored without its photos.
UNUSED_DAYS_KEPT = 30


@dataclass(frozen=True)
class Rendition:
    content: bytes

    @property
    def name(self) -> str:
        return f"{FOLDER}/{hashlib.sha256(self.content).hexdigest()[:32]}.webp"

    def store(self) -> str:
        if default_storage.exists(self.name):
            if default_storage.size(self.name) == len(self.content):
                os.utime(default_storage.path(self.name))  # it may have been about to go
                return self.name
            default_storage.delete(self.name)  # cut short by a full disk or a kill
        return default_storage.save(self.name, ContentFile(self.content))


def forget_photos_besides(in_use: Set[str]) -> None:
    """A file's time of modification says when it was last seen in use, to within a day."""
    for path in Path(default_storage.path(FOLDER)).glob("*.webp"):
        with suppress(FileNotFoundError):  # another worker got there first
            days = (time.time() - path.stat().st_mtime) / DAY_SECONDS
            if f"{FOLDER}/{path.name}" not in in_use:
                if days > UNUSED_DAYS_KEPT:
                    path.unlink()
            elif days > 1:
                os.utime(path)


def renditions(file: IO[bytes]) -> tuple[Rendition, Rendition]:
    """Photo and thumbnail: upright, and without the camera's metadata. Raises ValueError."""
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise ValueError(_("a photo can be %s MB at most") % (MAX_BYTES // 2**20))
    try:
        with Image.open(file, formats=FORMATS) as original:
            if original.width * original.height > MAX_PIXELS:
                raise ValueError(
                    _("a photo can have %s megapixels at most") % (MAX_PIXELS // 10**6)
                )
            original.thumbnail((PHOTO_EDGE, PHOTO_EDGE))
            image = ImageOps.exif_transpose(original).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(_("it is not a readable JPEG, PNG, WebP, AVIF or GIF picture")) from error
    return _encode(image, PHOTO_EDGE), _encode(image, THUMBNAIL_EDGE)


def _encode(image: Image.Image, edge: int) -> Rendition:
    buffer, resized = io.BytesIO(), image.copy()
    resized.thumbnail((edge, edge))
    resized.save(buffer, "WEBP", quality=82)
    return Rendition(buffer.getvalue())

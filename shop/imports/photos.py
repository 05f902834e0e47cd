"""Photos from a ZIP archive, matched by SKU or by the file name that a product file gave."""

import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from shop.catalogue.models import Product
from shop.catalogue.photos import MAX_BYTES, renditions
from shop.catalogue.services import save_products
from shop.imports.job import Job
from shop.imports.problems import FileError, first_few
from shop.imports.reading.archives import DAMAGE, open_archive
from shop.imports.reading.table import Table
from shop.imports.report import MAX_EXAMPLES, entry, shown

MAX_UNPACKED = 4 * 2**30
MAX_NAME = 255
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif")
LITTER = ("thumbs.db", "desktop.ini")
UTF_8_FLAG = 0x800


def photo_name(cell: str) -> str:
    """The file's own name, from a path or an address."""
    path = unquote(cell.partition("?")[0]) if "://" in cell else cell
    return _key(re.split(r"[/\\]", path.replace("\0", ""))[-1])[-MAX_NAME:]


def import_photos(job: Job) -> None:
    assert not isinstance(job.source, Table)
    with open_archive(job.source, MAX_UNPACKED) as archive:
        files = [each for each in archive.infolist() if not _is_litter(each)]
        matches = _match(files, list(Product.objects.order_by("pk")))
        unmatched = sorted(shown(_name(each)) for each in files if each not in matches)
        job.report.unmatched, job.report.unmatched_count = unmatched[:MAX_EXAMPLES], len(unmatched)
        changed: list[Product] = []
        faults: list[str] = []
        for file, owners in job.track(matches.items(), 0, 1):
            try:
                photos = renditions(_unpack(archive, file))
            except ValueError as error:
                faults.append(f"{shown(_name(file))}: {error}.")
                continue
            photo, thumbnail = (
                each.name if job.dry_run or faults else each.store() for each in photos
            )
            for product in owners:
                if _count(job, product, photo, file):
                    product.photo, product.thumbnail = photo, thumbnail
                    changed.append(product)
    if faults:
        raise FileError(first_few(faults, len(faults)))
    if not job.dry_run:
        save_products(changed, ["photo", "thumbnail"], job.now)


def _match(files: Iterable[ZipInfo], products: Sequence[Product]) -> dict[ZipInfo, list[Product]]:
    """A file is first what a product file called so, and else the SKU that it is named after."""
    by_name = _grouped(products, lambda each: each.photo_name)
    by_stem = _grouped(products, lambda each: PurePosixPath(each.photo_name).stem)
    by_sku = _grouped(products, lambda each: each.sku)
    by_loose_sku = _grouped(products, lambda each: _key(each.sku))

    # A product's own photo goes before one that it may share with its other variants.
    claims: defaultdict[Product, list[tuple[int, ZipInfo]]] = defaultdict(list)
    for file in files:
        path = _path(_name(file))
        if path.suffix.lower() not in SUFFIXES:
            continue
        loosely = by_loose_sku[_key(path.stem)]
        ways = [
            (1, by_name[_key(path.name)]),
            (0, by_sku[path.stem] or (loosely if len(loosely) == 1 else [])),
            (2, by_stem[_key(path.stem)]),
        ]
        rank, owners = next((way for way in ways if way[1]), ways[0])
        for product in owners:
            claims[product].append((rank, file))

    matches = defaultdict(list)
    for product, claimed in claims.items():
        best = min(rank for rank, _file in claimed)
        file, *rivals = (file for rank, file in claimed if rank == best)
        if rival := next((each for each in rivals if each.CRC != file.CRC), None):
            one, other = shown(_name(file)), shown(_name(rival))
            raise FileError(
                _("%(one)s and %(other)s are both for the product %(sku)s. Remove one.")
                % {"one": one, "other": other, "sku": product.sku}
            )
        matches[file].append(product)
    return matches


def _grouped(
    products: Iterable[Product], key: Callable[[Product], str]
) -> defaultdict[str, list[Product]]:
    groups = defaultdict(list)
    for product in products:
        groups[key(product)].append(product)
    return groups


def _unpack(archive: ZipFile, file: ZipInfo) -> io.BytesIO:
    # The other methods cannot be unpacked a piece at a time, so a false size would fill memory.
    if file.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError(_("it is packed in an unusual way; make an ordinary ZIP archive"))
    try:
        with archive.open(file) as packed:
            return io.BytesIO(packed.read(MAX_BYTES + 1))
    except DAMAGE as error:
        raise ValueError(_("it is damaged, or locked by a password")) from error


def _count(job: Job, product: Product, photo: str, file: ZipInfo) -> bool:
    """Whether it is a change."""
    report = job.report
    if product.photo.name == photo:
        report.unchanged += 1
        return False
    report.changed += bool(product.photo)
    report.added += not product.photo
    examples = report.changes if product.photo else report.additions
    if len(examples) < MAX_EXAMPLES:
        examples.append(entry(product.sku, product.name, photo=("", _name(file))))
    return True


def _is_litter(file: ZipInfo) -> bool:
    """Folders, and what macOS and Windows leave in them."""
    path = _path(file.filename)
    hidden = path.name.startswith(".") or path.name.lower() in LITTER
    return file.filename.endswith(("/", "\\")) or hidden or "__MACOSX" in path.parts


def _name(file: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    name = file.filename
    if not file.flag_bits & UTF_8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()

"""Keys for what a file leaves unnamed. The same words give the same key in every file."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import replace

from django.utils.translation import gettext as _

from shop.imports.reading.table import Table
from shop.imports.report import Report

MAX_SKU = 64
DIGEST = 12


def derived_sku(*words: str) -> str:
    """Readable, and with a digest where spelling it plainly would lose a difference."""
    whole = " ".join(" ".join(words).lower().split())
    slug = "-".join(re.findall(r"[a-z0-9]+", whole))
    if len(slug) <= MAX_SKU and slug == whole.replace(" - ", " ").replace(" ", "-"):
        return slug
    return f"{slug[: MAX_SKU - DIGEST - 1]}-{_digest(whole)}".lstrip("-")


def derived_reference(contact: str) -> str:
    """For a household. It shows on pages and in logs, and so must not be the address itself."""
    return f"H-{_digest(contact)}"


def with_derived_skus(table: Table, report: Report) -> Table:
    if "name" not in table.cells:
        return table
    given = table.column("sku")
    rows = zip(given, *map(table.column, ("brand", "name", "size")), strict=True)
    skus = [sku or (name and derived_sku(brand, name, size)) for sku, brand, name, size in rows]
    note_derived(report, set(skus) - {*given, ""})
    return replace(table, cells=table.cells | {"sku": skus})


def note_derived(report: Report, skus: Collection[str]) -> None:
    report.note(_("SKUs made up for products that have none of their own"), skus)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGEST]

"""How an import knows a deleted customer, so that an old file does not bring them back."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date

from django.utils.crypto import salted_hmac

from shop.privacy.models import Tombstone


def mark_deleted(references_and_emails: Iterable[str], day: date) -> None:
    Tombstone.objects.bulk_create(
        [Tombstone(_digest(text), day) for text in sorted({*references_and_emails} - {""})],
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["deleted_on"],
    )


def deletion_days(references: Collection[str], emails: Mapping[str, str]) -> dict[str, date]:
    """For those of a file's households that were deleted, known by reference or by address."""
    digests = [(each, _digest(each)) for each in references]
    digests += [(each, _digest(email)) for each, email in emails.items()]
    stones = Tombstone.objects.in_bulk([digest for _, digest in digests])
    found = [(each, stones[digest].deleted_on) for each, digest in digests if digest in stones]
    return dict(sorted(found))  # the later day wins


def _digest(text: str) -> str:
    """Under the secret key, so that a copy of the database confirms no guess."""
    return salted_hmac("tombstone", text, algorithm="sha256").hexdigest()

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

MAX_LISTED = 20
MAX_KEPT = 100


class Problem(NamedTuple):
    row: int
    column: str
    cause: str


@dataclass
class Problems:
    """Collects what is wrong with a file, so that one run tells of more than the first fault."""

    found: list[Problem] = field(default_factory=list)
    rows: set[int] = field(default_factory=set)
    count: int = 0

    def add(self, row: int, column: str, cause: str) -> None:
        self.count += 1
        self.rows.add(row)
        if len(self.found) < MAX_KEPT:
            self.found.append(Problem(row, column, cause.rstrip(".")))

    def check(self) -> None:
        if not self.count:
            return
        wording = _("Row %(row)d, column %(column)s: %(cause)s.")
        faults = [wording % problem._asdict() for problem in sorted(self.found)]
        raise FileError(first_few(faults, self.count), self)


def with_advice(fault: str, options: str) -> str:
    """An open question, and the command's options that settle it."""
    return fault + _advice() + options


def without_advice(message: str) -> str | None:
    """The question alone, if the message is one."""
    fault, advice, _options = message.partition(_advice())
    return fault if advice else None


def _advice() -> str:
    return _("; settle it with ")


def either(options: Iterable[object]) -> str:
    return _(" or ").join(map(str, options))


def first_few(faults: list[str], count: int) -> str:
    more = [_("And %s more.") % f"{count - MAX_LISTED:,}"] if count > MAX_LISTED else []
    return "\n".join([*faults[:MAX_LISTED], *more])


class FileError(Exception):
    """The file cannot be imported. Nothing was changed."""

    def __init__(self, message: str, problems: Problems | None = None) -> None:
        super().__init__(message)
        # Empty where the fault is with the whole file.
        self.problems = problems or Problems()

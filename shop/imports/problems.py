from dataclasses import dataclass, field
from typing import NamedTuple

MAX_LISTED = 20
MAX_KEPT = 100
# In a message, the command's options for an open question follow it.
ADVICE = "; settle it with "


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
        found = sorted(self.found)
        faults = [f"Row {row}, column {column}: {cause}." for row, column, cause in found]
        raise FileError(first_few(faults, self.count), self)


def first_few(faults: list[str], count: int) -> str:
    more = [f"And {count - MAX_LISTED:,} more."] if count > MAX_LISTED else []
    return "\n".join([*faults[:MAX_LISTED], *more])


class FileError(Exception):
    """The file cannot be imported. Nothing was changed."""

    def __init__(self, message: str, problems: Problems | None = None) -> None:
        super().__init__(message)
        # Empty where the fault is with the whole file.
        self.problems = problems or Problems()

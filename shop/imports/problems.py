from dataclasses import dataclass, field

MAX_LISTED = 20


class FileError(Exception):
    """The file cannot be imported. Nothing was changed."""


@dataclass
class Problems:
    """Collects what is wrong with a file, so that one run tells of more than the first fault."""

    found: list[tuple[int, str, str]] = field(default_factory=list)
    count: int = 0

    def add(self, row: int, column: str, cause: str) -> None:
        self.count += 1
        if len(self.found) < MAX_LISTED:
            self.found.append((row, column, cause.rstrip(".")))

    def check(self) -> None:
        if not self.count:
            return
        lines = [
            f"Row {row}, column {column}: {cause}." for row, column, cause in sorted(self.found)
        ]
        if self.count > len(lines):
            lines.append(f"And {self.count - len(lines):,} more.")
        raise FileError("\n".join(lines))

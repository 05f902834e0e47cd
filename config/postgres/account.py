"""The user that PostgreSQL's programs run as: it refuses root."""

import os
import pwd
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from config.errors import StartError

UNPRIVILEGED_USERS = ("postgres", "nobody")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def current(cls) -> Self:
        return cls(os.geteuid(), os.getegid())

    @classmethod
    def for_cluster(cls, folder: Path) -> Self:
        """The current user; for root, whoever owns the cluster, or an unprivileged user."""
        if os.geteuid() != 0:
            return cls.current()
        if folder.exists():
            status = folder.stat()
            return cls(status.st_uid, status.st_gid)
        for name in UNPRIVILEGED_USERS:
            try:
                user = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(user.pw_uid, user.pw_gid)
        raise StartError("PostgreSQL refuses to run as root. Run the command as another user.")

    @property
    def process_options(self) -> dict[str, Any]:
        """Arguments for `subprocess`: this user, and none of the caller's PG* variables."""
        environment = {name: value for name, value in os.environ.items() if name[:2] != "PG"}
        options = {"cwd": "/", "env": environment | {"LC_ALL": "C"}}
        if self.uid == os.geteuid():
            return options
        return options | {"user": self.uid, "group": self.gid, "extra_groups": []}

    def run(self, *command: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, capture_output=True, text=True, **self.process_options, **options
        )

    def can_enter(self, folder: Path) -> bool:
        return self.run("/bin/sh", "-c", 'cd "$0"', folder).returncode == 0

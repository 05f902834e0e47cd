"""The data folder: everything that one shop keeps on this machine."""

import os
import secrets
from pathlib import Path
from typing import Self

import platformdirs

from config.errors import StartError
from config.files import locked, make_private_folder, readable_by_all, writing_privately


def standard_folder() -> Path:
    """Where the platform keeps Larder's data. Root's own is closed to the database's user."""
    folders = platformdirs.PlatformDirs("larder")
    return folders.site_state_path if os.geteuid() == 0 else folders.user_data_path


class Home:
    """The folder's layout. Only `prepare` writes anything."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.secret_key = path / "secret-key"
        self.admin_password = path / "admin-password"
        self.dumps = path / "dumps"
        self.locks = path / "locks"
        self.logs = path / "logs"
        self.mail = path / "mail"
        self.media = path / "media"
        self.static = path / "collected-static"

    @classmethod
    def from_environment(cls, *, demo: bool = False) -> Self:
        default = standard_folder() / ("demo" if demo else "shop")
        path = Path(os.environ.get("LARDER_HOME") or default).expanduser()
        return cls(Path(os.path.realpath(path)))

    def prepare(self) -> None:
        """Create whatever is missing, or say why the folder cannot be used."""
        try:
            with readable_by_all():
                self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.mkdir(mode=0o700, exist_ok=True)
            for folder in (self.locks, self.dumps, self.logs, self.mail, self.media):
                make_private_folder(folder, os.geteuid())
            with locked(self.locks / "secret-key"):
                if not self.secret_key.exists():
                    with writing_privately(self.secret_key) as file:
                        file.write(secrets.token_urlsafe(50).encode())
        except OSError as error:
            reason = "A file is in the way" if type(error) is FileExistsError else error.strerror
            raise StartError(
                f"Cannot use {self.path} as the data folder: {reason}. Set LARDER_HOME to another."
            ) from error

    def read_secret_key(self) -> str:
        """The shop's key, or a throwaway one for tools that load the settings with no shop."""
        try:
            return self.secret_key.read_text()
        except OSError:
            return secrets.token_urlsafe(50)

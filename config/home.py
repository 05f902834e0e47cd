"""The data folder: everything that one shop keeps on this machine."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import platformdirs

from config import environment
from config.errors import StartError
from config.files import locked, make_private_folder, readable_by_all, try_lock, writing_privately
from config.waiting import wait_until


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
        self.keys = (self.secret_key, self.admin_password)
        self.backups = path / "backups"
        self.dumps = path / "dumps"
        self.locks = path / "locks"
        self.logs = path / "logs"
        self.mail = path / "mail"
        self.media = path / "media"
        self.static = path / "collected-static"

    @classmethod
    def from_environment(cls, *, demo: bool = False) -> Self:
        default = standard_folder() / ("demo" if demo else "shop")
        home = cls(environment.folder("LARDER_HOME", default))
        home.media = environment.folder("LARDER_MEDIA_DIR", home.media)
        home.backups = environment.folder("LARDER_BACKUP_DIR", home.backups)
        if home.path.is_relative_to(home.media) or home.backups.is_relative_to(home.media):
            raise StartError("LARDER_MEDIA_DIR must hold neither the data folder nor the backups.")
        return home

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
            variable = "LARDER_MEDIA_DIR" if error.filename == str(self.media) else "LARDER_HOME"
            raise StartError(
                f"Cannot use {error.filename or self.path}: {reason}. Set {variable} to another."
            ) from error

    @contextmanager
    def sole_use(self, patience: float = 0) -> Iterator[None]:
        """For `up` and `restore`, of which a folder can bear only one."""
        with (self.locks / "up").open("a") as lock:
            if not wait_until(lambda: try_lock(lock), patience):
                raise StartError(f"The shop in {self.path} is already running.")
            yield

    def read_secret_key(self) -> str:
        """The shop's key, or a throwaway one for tools that load the settings with no shop."""
        try:
            return self.secret_key.read_text()
        except OSError:
            return secrets.token_urlsafe(50)

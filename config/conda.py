"""Programs from conda-forge, for a machine that lacks them."""

import asyncio
import shutil
from pathlib import Path

from config.files import locked, readable_by_all
from config.home import standard_folder
from config.terminal import note


def fetch(package: str, version: int) -> Path:
    """The folder of a major version's programs, which are downloaded the first time."""
    prefix = standard_folder() / f"{package}-{version}"
    finished = prefix / "finished"
    if finished.exists():
        return prefix / "bin"
    with readable_by_all():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with locked(prefix.with_suffix(".lock")):
            if not finished.exists():
                note(f"Fetching {package} {version} from conda-forge into {prefix}")
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(f"{package} {version}.*", prefix))
                finished.touch()
    return prefix / "bin"


async def _install(requirement: str, prefix: Path) -> None:
    import rattler  # slow to load, and needed once

    downloads = prefix / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [requirement],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads)
    shutil.rmtree(downloads)

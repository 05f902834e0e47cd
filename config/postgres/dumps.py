"""The whole database to a file, and back."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg.conninfo import make_conninfo

from config.errors import StartError, first_line
from config.files import writing_privately
from config.postgres.account import Account
from config.postgres.binaries import find_binaries
from config.postgres.client import libpq_parameters, server_version

CLEAR = b"""
BEGIN;
SET client_min_messages = error;
DROP SCHEMA IF EXISTS public, pgmq CASCADE;
CREATE SCHEMA public;
"""
COMMIT = b"ANALYZE; COMMIT;\n"


def dump(path: Path) -> None:
    """Write a consistent picture of the database, which may be in use, into a private file."""
    with writing_privately(path) as file:
        result = subprocess.run(
            **_connecting("pg_dump", "--format=custom"), stdout=file, stderr=subprocess.PIPE
        )
        if result.returncode:
            raise StartError(f"The dump failed: {_complaint(result.stderr)}")


def check(path: Path) -> None:
    """Refuse what is not a dump of a shop."""
    result = subprocess.run([_program("pg_restore"), "--list", path], capture_output=True)
    if result.returncode:
        raise StartError(f"Cannot read {path}: {_complaint(result.stderr)}")
    if b"TABLE DATA public core_shop " not in result.stdout:
        raise StartError(f"{path} is not the dump of a shop.")


def load(path: Path) -> None:
    """Replace all that the database holds, in one transaction: a damaged dump changes nothing."""
    psql = _connecting("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
    options = ["--no-owner", "--no-privileges", "--no-comments", "--file=-"]
    with tempfile.TemporaryFile() as complaints:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with subprocess.Popen(**psql, **pipes, stderr=complaints, bufsize=0) as session:
            assert session.stdin
            is_whole = False
            with suppress(BrokenPipeError):  # psql has given up, and says why
                session.stdin.write(CLEAR)
                reader = subprocess.run(
                    [_program("pg_restore"), *options, path],
                    stdout=session.stdin,
                    stderr=complaints,
                )
                if is_whole := reader.returncode == 0:
                    session.stdin.write(COMMIT)
        if session.returncode or not is_whole:
            complaints.seek(0)
            reason = _complaint(complaints.read())
            raise StartError(f"The restore failed, and the database is as it was: {reason}")


def _program(name: str) -> Path:
    return find_binaries(Account.current(), server_version()) / name


def _connecting(name: str, *arguments: str) -> dict[str, Any]:
    """Options for `subprocess`. The password stays off the command line, which anyone can read."""
    parameters = libpq_parameters()
    password = parameters.pop("password", None)
    return {
        "args": [_program(name), *arguments, "--no-password", make_conninfo(**parameters)],
        "env": os.environ | ({"PGPASSWORD": password} if password else {}),
    }


def _complaint(output: bytes) -> str:
    return first_line(output.decode(errors="replace"))

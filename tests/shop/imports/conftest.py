import io

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def load(db, tmp_path):
    """Import text or bytes through the command; returns what it printed."""

    def run(things, content, *options):
        path, output = tmp_path / f"{things}.csv", io.StringIO()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command(f"import_{things}", path, *options, stdout=output)
        return output.getvalue()

    return run


@pytest.fixture
def refusal(load):
    """The message of an import that must fail."""

    def run(*arguments):
        with pytest.raises(CommandError) as raised:
            load(*arguments)
        assert raised.value.returncode == 1
        return str(raised.value)

    return run


@pytest.fixture
def export(db):
    def run(things):
        call_command(f"export_{things}", stdout=(output := io.StringIO()))
        return output.getvalue()

    return run

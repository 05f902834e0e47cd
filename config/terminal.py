import sys


def note(message: str) -> None:
    """Tell the person at the terminal. Standard output is kept for a command's result."""
    sys.stderr.write(f"{message}\n")

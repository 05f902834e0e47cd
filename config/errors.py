class StartError(Exception):
    """Why the shop cannot run, as one line for the person who started it."""


def first_line(text: object) -> str:
    """The gist of another program's complaint."""
    return str(text).strip().partition("\n")[0]

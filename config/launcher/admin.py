"""The first administrator, whose generated password is shown until it is changed."""

import shlex

from django.contrib.auth import get_user_model
from django.utils.crypto import get_random_string

from config.files import writing_privately
from config.home import Home

EMAIL = "admin@localhost"


def ensure_admin(home: Home) -> str:
    """Create an administrator if there is none, and say how to sign in."""
    users = get_user_model().objects
    admins = users.filter(is_superuser=True).order_by("pk")
    if not admins.exists():
        if users.filter(email=EMAIL).exists():  # demoted, or a shopper's: not ours to promote
            return f"none; add one with {_command(home, 'createsuperuser')}"
        password = get_random_string(20)
        with writing_privately(home.admin_password) as file:  # first, so that it is never lost
            file.write(password.encode())
        users.create_superuser(email=EMAIL, password=password)
        return f"{EMAIL}  password: {password}"

    admin = admins[0]
    if home.admin_password.exists():
        password = home.admin_password.read_text()
        if admin.check_password(password):
            return f"{admin.email}  password: {password}"
        home.admin_password.unlink()
    return f"{admin.email}  to reset: {_command(home, 'changepassword', admin.email)}"


def _command(home: Home, *arguments: str) -> str:
    return f"LARDER_HOME={shlex.quote(str(home.path))} larder {shlex.join(arguments)}"

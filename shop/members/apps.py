from django.apps import AppConfig


class MembersConfig(AppConfig):
    name = "shop.members"

    def ready(self) -> None:
        from shop.members import attaching, invitations  # noqa: F401 - connects their receivers

from django.apps import AppConfig


class MembersConfig(AppConfig):
    name = "shop.members"

    def ready(self) -> None:
        import shop.members.attaching  # noqa: F401 - connects its receivers

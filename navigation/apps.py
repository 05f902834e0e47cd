from django.apps import AppConfig


class NavigationConfig(AppConfig):
    name = "navigation"

    def ready(self) -> None:
        import navigation.store  # noqa: F401 - connects its receivers

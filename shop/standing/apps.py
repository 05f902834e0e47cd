from django.apps import AppConfig


class StandingConfig(AppConfig):
    name = "shop.standing"
    verbose_name = "Standing orders"

    def ready(self) -> None:
        import shop.standing.regulars  # noqa: F401 - connects its receiver

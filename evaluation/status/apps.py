from django.apps import AppConfig


class StatusConfig(AppConfig):
    name = "evaluation.status"

    def ready(self) -> None:
        import evaluation.status.watching  # noqa: F401 - connects its receivers

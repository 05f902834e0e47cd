from django.apps import AppConfig


class RecommenderConfig(AppConfig):
    name = "recommender"

    def ready(self) -> None:
        import recommender.consent
        import recommender.tasks  # noqa: F401 - connects its receiver

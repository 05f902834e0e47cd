from django.apps import AppConfig


class ResultsConfig(AppConfig):
    name = "recommender.results"

    def ready(self) -> None:
        import recommender.results.forgetting  # noqa: F401 - connects its receivers

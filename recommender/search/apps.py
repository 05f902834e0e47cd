from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recommender.search"

    def ready(self) -> None:
        import recommender.search.matching  # noqa: F401 - connects its receiver

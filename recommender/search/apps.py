from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recommender.search"

    def ready(self) -> None:
        import recommender.search.current  # noqa: F401 - connects its receiver, and the engine's

from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "recommender.search"

    def ready(self) -> None:
        import recommender.search.current
        import recommender.search.merging  # noqa: F401 - they connect receivers, as does the engine

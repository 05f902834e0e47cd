from django.apps import AppConfig


class OffersConfig(AppConfig):
    name = "recommender.offers"

    def ready(self) -> None:
        import recommender.offers.dismissals  # noqa: F401 - connects its receiver

from django.apps import AppConfig


class CartConfig(AppConfig):
    name = "shop.cart"

    def ready(self) -> None:
        import shop.cart.visit  # noqa: F401 - connects its receiver

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class OfficeConfig(AppConfig):
    name = "shop.office"

    def ready(self) -> None:
        from shop.office.roles import keep_roles

        post_migrate.connect(keep_roles, sender=apps.get_app_config("auth"))

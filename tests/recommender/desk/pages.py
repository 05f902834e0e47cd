from datetime import timedelta

from django.utils import timezone

from shop.promotions.till import Till
from tests.shop.core.admin_pages import OpenForm

LIST = "/admin/promotions/promotion/"
API = "/api/v1/staff/promotions/"


class DeskForm(OpenForm):
    def __init__(self, client, promotion=None):
        super().__init__(client, f"{LIST}{promotion.pk}/change/" if promotion else f"{LIST}add/")

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        unchosen = named.get("type") == "radio" and "checked" not in named
        if not (unchosen or "disabled" in named):
            super().handle_starttag(tag, attributes)

    def save(self, **typed):
        """The errors by field; empty if it was saved."""
        self.response = self.client.post(self.url, {**self.values, **typed})
        if self.response.status_code == 302:
            return {}
        errors = self.response.context["form"].errors
        assert errors
        return {field: " ".join(messages) for field, messages in errors.items()}


def day(days_ahead):
    return timezone.localdate() + timedelta(days=days_ahead)


def total_for_three(goods):
    return Till(timezone.now()).quote({goods: 3}, delivery_fee=100).total

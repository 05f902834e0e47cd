import pytest
from django.apps import apps
from django.contrib import admin
from django.core.management import call_command
from django.urls import reverse

from tests import factories

pytestmark = pytest.mark.django_db


def test_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_the_schema_is_valid_and_complete(tmp_path, guest_api):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    paths = guest_api.get("/api/v1/schema/?format=json").json()["paths"]
    for name in ("products", "cart", "orders", "offers", "forecast", "navigation", "lists/match"):
        assert f"/api/v1/{name}/" in paths


def test_every_admin_page_opens(admin_client, admin_user, rf, household):
    request = rf.get("/admin/")
    request.user = admin_user
    milk = factories.product(aisle="Dairy", maker="Acme")
    factories.promotion(products=[milk], percent=5)
    factories.order(household, {milk: 1})
    call_command("refit", verbosity=0)
    for model in filter(admin.site.is_registered, apps.get_models()):
        page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        urls = [reverse(f"{page}_changelist") + query for query in ("", "?q=a")]
        rows = admin.site.get_model_admin(model).get_queryset(request)[:1]
        urls += [reverse(f"{page}_change", args=[row.pk]) for row in rows]
        for url in urls:
            assert admin_client.get(url, follow=True).status_code == 200, url
        assert admin_client.get(reverse(f"{page}_add")).status_code in (200, 403)

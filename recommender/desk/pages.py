"""What the desk's pages share."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from shop.fulfilment.access import may, staff_of
from shop.promotions.history import Editor
from shop.promotions.models import Via

LIST = "admin:promotions_promotion_changelist"
FORM = "admin:promotions_promotion_change"


def require(request: HttpRequest, permission: str) -> None:
    if not may(request, permission):
        raise PermissionDenied


def editor_of(request: HttpRequest, via: Via) -> Editor:
    return Editor(staff_of(request), via)


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | context)

from django.urls import path

from evaluation.status import views

urlpatterns = [
    path("", views.status, name="status"),
    path("evaluate/", views.evaluate, name="status_evaluate"),
]

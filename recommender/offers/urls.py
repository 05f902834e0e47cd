from django.urls import path

from recommender.offers import views

urlpatterns = [
    path("offers/", views.offers_page, name="offers"),
    path("offers/dismiss/", views.dismiss, name="offers_dismiss"),
]

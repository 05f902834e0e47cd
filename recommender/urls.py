from django.urls import path

from recommender import views

urlpatterns = [
    path("search/", views.search_page, name="search"),
    path("list/", views.list_page, name="list"),
    path("offers/", views.offers_page, name="offers"),
]

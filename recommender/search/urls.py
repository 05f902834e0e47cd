from django.urls import path

from recommender.search import views

urlpatterns = [
    path("search/", views.search_page, name="search"),
    path("list/", views.list_page, name="list"),
]

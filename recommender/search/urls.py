from django.urls import path

from recommender.search import views

urlpatterns = [
    path("search/", views.search_page, name="search"),
    path("search/suggestions/", views.suggestions, name="suggestions"),
    path("list/", views.list_page, name="list"),
    path("list/fill/", views.fill, name="list_fill"),
    path("list/save/", views.save, name="list_save"),
    path("list/<int:pk>/", views.saved_list, name="saved_list"),
    path("list/<int:pk>/delete/", views.delete, name="list_delete"),
    path("list/choices/", views.corrections, name="corrections"),
    path("list/choices/<int:pk>/forget/", views.forget, name="correction_forget"),
]

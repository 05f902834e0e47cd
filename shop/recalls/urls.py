from django.urls import path

from shop.recalls import views

urlpatterns = [
    path("recalls/", views.new, name="recall_new"),
    path("recalls/<int:pk>/", views.recall, name="recall"),
]

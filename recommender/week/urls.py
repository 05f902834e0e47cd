from django.urls import path

from recommender.week import views

urlpatterns = [
    path("learned/", views.learned_page, name="learned"),
    path("learned/tell/", views.tell, name="tell"),
]

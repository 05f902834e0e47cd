from django.urls import path

from shop.standing import views

urlpatterns = [
    path("", views.overview, name="standing"),
    path("edit/", views.edit, name="standing_edit"),
    path("edit/from/<int:order_id>/", views.edit, name="standing_edit"),
    path("add/", views.add, name="standing_add"),
    path("add/from/<int:order_id>/", views.add, name="standing_add"),
    path("days/<slug:day>/skip/", views.change_day, {"wanted": False}, name="standing_skip"),
    path("days/<slug:day>/restore/", views.change_day, {"wanted": True}, name="standing_restore"),
    path("pause/", views.change_state, {"active": False}, name="standing_pause"),
    path("resume/", views.change_state, {"active": True}, name="standing_resume"),
    path("end/", views.end, name="standing_end"),
]

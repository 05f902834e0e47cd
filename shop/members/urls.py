from django.urls import path

from shop.members import views

urlpatterns = [
    path("", views.household, name="household"),
    path("invitations/<int:pk>/revoke/", views.revoke, name="invitation_revoke"),
    path("join/<str:key>/", views.join, name="household_join"),
    path("members/<int:pk>/remove/", views.part, name="member_remove"),
]

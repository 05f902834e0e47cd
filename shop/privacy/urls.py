from django.urls import path

from shop.privacy import views

urlpatterns = [
    path("account/privacy/", views.privacy, name="privacy"),
    path("account/privacy/on/", views.switch, {"on": True}, name="personalisation_on"),
    path("account/privacy/off/", views.switch, {"on": False}, name="personalisation_off"),
    path("account/download/", views.download_data, name="account_download"),
    path("account/delete/", views.delete, name="account_delete"),
    path("orders/<int:pk>/leave-out/", views.leave_out, {"left_out": True}, name="order_leave_out"),
    path("orders/<int:pk>/learn/", views.leave_out, {"left_out": False}, name="order_learn"),
]

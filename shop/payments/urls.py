from django.urls import path

from shop.payments import views

urlpatterns = [path("orders/<int:pk>/receipt/", views.receipt, name="order_receipt")]

from django.urls import path

from shop.orders.views import amending, checkout, history

urlpatterns = [
    path("checkout/", checkout.checkout, name="checkout"),
    path("orders/", history.orders, name="orders"),
    path("orders/<int:pk>/", history.order, name="order"),
    path("orders/<int:pk>/again/", history.again, name="order_again"),
    path("orders/<int:pk>/change/", amending.change, name="order_change"),
    path("orders/<int:pk>/substitutes/", amending.substitutes, name="order_substitutes"),
    path("orders/<int:pk>/cancel/", amending.cancel, name="order_cancel"),
]

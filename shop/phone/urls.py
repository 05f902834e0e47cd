from django.urls import re_path

from shop.fulfilment.access import staff_page
from shop.phone import views
from shop.phone.ordering import TAKE_ORDERS

urlpatterns = [
    re_path(route, staff_page(TAKE_ORDERS)(view), name=name)
    for route, view, name in [
        (r"^$", views.households, "phone"),
        (r"^products/$", views.products, "phone_products"),
        (r"^(?P<pk>[1-9][0-9]*)/$", views.order, "phone_order"),
        (r"^new/(?P<reference>H-[0-9a-f]{12})/$", views.order, "phone_first_order"),
    ]
]

from django.urls import path

from navigation.views import aisle

urlpatterns = [
    path("aisles/", aisle, name="aisle"),
    path("aisles/<path:url>/", aisle, name="aisle"),
    path("a-z/", aisle, {"az": True}, name="aisle_az"),
    path("a-z/<path:url>/", aisle, {"az": True}, name="aisle_az"),
]

from django.urls import path

from demo.views import try_household

urlpatterns = [path("try/<int:pk>/", try_household, name="demo_try")]

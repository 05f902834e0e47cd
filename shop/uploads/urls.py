from django.urls import path

from shop.fulfilment.access import staff_page
from shop.uploads import views
from shop.uploads.kinds import KINDS

# Each view narrows this to the kind at hand.
_importers = staff_page(*(name for kind in KINDS.values() for name in kind.permissions))

urlpatterns = [
    path("", _importers(views.files), name="files"),
    path("<int:pk>/", _importers(views.upload), name="upload"),
    path("<int:pk>/progress/", _importers(views.progress), name="upload_progress"),
    path("<slug:kind>.csv", _importers(views.export), name="export"),
]

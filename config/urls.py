from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from config.web.failures import server_error
from shop.office.going_live import go_live

# The admin signs in through the shop's page, which limits attempts.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("shop.storefront.urls")),
    path("", include("shop.clients.urls")),
    path("", include("shop.orders.urls")),
    path("", include("shop.payments.urls")),
    path("staff/", include("shop.fulfilment.urls")),
    path("staff/", include("shop.recalls.urls")),
    path("", include("recommender.search.urls")),
    path("", include("recommender.offers.urls")),
    path("", include("recommender.week.urls")),
    path("", include("navigation.urls")),
    path("accounts/", include("shop.accounts.urls")),
    path("account/household/", include("shop.members.urls")),
    path("", include("shop.privacy.urls")),
    path("standing-order/", include("shop.standing.urls")),
    path("admin/files/", include("shop.uploads.urls")),
    path("admin/phone/", include("shop.phone.urls")),
    path("admin/status/", include("evaluation.status.urls")),
    path("admin/go-live/", go_live, name="go_live"),
    path("admin/", admin.site.urls),
    path("api/v1/", include("config.api")),
    path("demo/", include("demo.urls")),
]
handler500 = server_error

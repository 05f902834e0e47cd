from allauth.account import views as allauth
from django.urls import path
from django.views.generic import TemplateView

from shop.accounts import views

urlpatterns = [
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("signup/", views.SignUpView.as_view(), name="account_signup"),
    path(
        "signup/sent/",
        TemplateView.as_view(template_name="account/signup_sent.html"),
        name="account_signup_sent",
    ),
    path("signup/key/<str:key>/", views.finish_sign_up, name="account_signup_from_key"),
    path("email/", views.change_address, name="account_email"),
    path("email/resend/", views.resend, name="account_resend"),
    path("confirm-email/<str:key>/", views.verify, name="account_confirm_email"),
    path("password/change/", views.change_password, name="account_change_password"),
    path("password/reset/", views.request_reset, name="account_reset_password"),
    path(
        "password/reset/done/",
        TemplateView.as_view(template_name="account/reset_sent.html"),
        name="account_reset_password_done",
    ),
    path("password/reset/key/<str:key>/", views.reset, name="account_reset_password_from_key"),
]

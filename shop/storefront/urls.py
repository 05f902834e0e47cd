from django.urls import path
from django.views.generic import TemplateView

from shop.storefront.views import account, cart, diet, products

urlpatterns = [
    path("", TemplateView.as_view(template_name="storefront/home.html"), name="home"),
    path("products/<int:pk>/", products.product, name="product"),
    path("media/photos/<slug:name>.webp", products.photo),
    path("cart/", TemplateView.as_view(template_name="cart/page.html"), name="cart"),
    path("cart/change/", cart.change, name="cart_change"),
    path("cart/fill/", cart.fill, name="cart_fill"),
    path("cart/clear/", cart.clear, name="cart_clear"),
    path("cart/now/", cart.now, name="cart_now"),
    path("cart/code/", cart.code, name="cart_code"),
    path("account/", account.account, name="account"),
    path("account/diet/", diet.diet, name="diet"),
    path("account/addresses/new/", account.edit_address, name="address_new"),
    path("account/addresses/<int:pk>/", account.edit_address, name="address"),
    path("account/addresses/<int:pk>/remove/", account.remove_address, name="address_remove"),
]

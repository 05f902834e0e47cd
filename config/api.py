"""The addresses under /api/v1/."""

from django.urls import path, register_converter
from django.views.generic import TemplateView
from rest_framework.routers import SimpleRouter

from evaluation.status import api as status
from navigation import api as navigation
from recommender.desk.api import promotions as desk
from recommender.desk.api import ranking
from recommender.offers import api as offers
from recommender.results import api as results
from recommender.search import api as search
from recommender.search import list_api as lists
from recommender.week import api as week
from shop.accounts import api as accounts
from shop.accounts import credentials_api as credentials
from shop.cart import api as cart
from shop.clients import api as clients
from shop.clients.schema import SchemaView
from shop.closures import api as closures
from shop.core import shop_api as core
from shop.core.converters import KeyConverter
from shop.delivery import api as delivery
from shop.fulfilment.api import views as staff
from shop.members import api as members
from shop.orders.api import views as orders
from shop.payments import api as payments
from shop.phone import api as phone
from shop.privacy import api as privacy
from shop.recalls import api as recalls
from shop.standing import api as standing
from shop.storefront import api as storefront
from shop.sync import api as sync
from shop.uploads import api as uploads

register_converter(KeyConverter, "key")

router = SimpleRouter()
router.register("addresses", delivery.AddressViewSet, "address")
router.register("lists/corrections", lists.CorrectionViewSet, "correction")
router.register("lists", lists.SavedListViewSet, "list")
router.register("orders", orders.OrderViewSet, "order")
router.register("staff/orders", staff.StaffOrderViewSet, "staff-order")
router.register("staff/trials", results.TrialViewSet, "trial")
router.register("staff/promotions", desk.PromotionViewSet, "promotion")
router.register("staff/uploads", uploads.UploadViewSet, "upload")
router.register("staff/recalls", recalls.RecallViewSet, "recall")

app_name = "api"
urlpatterns = [
    path("schema/", SchemaView.as_view(), name="schema"),
    path("docs/", TemplateView.as_view(template_name="clients/docs.html"), name="docs"),
    path("shop/", core.ShopView.as_view()),
    path("tokens/", clients.TokensView.as_view()),
    path("tokens/<int:pk>/", clients.TokenView.as_view()),
    path("tokens/current/", clients.CurrentTokenView.as_view()),
    path("accounts/", credentials.SignUpView.as_view()),
    path("accounts/signup/confirm/", credentials.FinishSignUpView.as_view()),
    path("accounts/reset/", credentials.RequestResetView.as_view()),
    path("accounts/reset/confirm/", credentials.ResetView.as_view()),
    path("account/", credentials.AccountView.as_view()),
    path("account/verify/", credentials.VerifyView.as_view()),
    path("account/verify/resend/", credentials.ResendView.as_view()),
    path("account/email/", credentials.NewAddressView.as_view()),
    path("account/password/", credentials.NewPasswordView.as_view()),
    path("account/download/", privacy.DownloadView.as_view()),
    path("account/delete/", privacy.DeleteAccountView.as_view()),
    path("household/members/", members.MembersView.as_view()),
    path("household/members/<int:pk>/", members.MemberView.as_view()),
    path("household/invitations/", members.InvitationsView.as_view()),
    path("household/invitations/<int:pk>/", members.InvitationView.as_view()),
    path("household/join/", members.JoinView.as_view()),
    path("household/personalisation/", privacy.PersonalisationView.as_view()),
    path("orders/<int:pk>/left-out/", privacy.LeftOutView.as_view()),
    path("staff/households/<key:reference>/attach/", members.AttachView.as_view()),
    path("household/", accounts.HouseholdView.as_view()),
    path("products/", storefront.ProductListView.as_view()),
    path("products/<key:sku>/", storefront.ProductView.as_view()),
    path("categories/", storefront.CategoryListView.as_view()),
    path("quote/", cart.QuoteView.as_view()),
    path("cart/", cart.CartView.as_view()),
    path("cart/fill/", cart.CartFillView.as_view()),
    path("cart/lines/", cart.CartLinesView.as_view()),
    path("cart/lines/<key:sku>/", cart.CartLineView.as_view()),
    path("cart/codes/<key:code>/", cart.CartCodeView.as_view()),
    path("slots/", delivery.SlotsView.as_view()),
    path("checkout/", orders.CheckoutView.as_view()),
    path("orders/<int:pk>/receipt/", payments.ReceiptView.as_view()),
    path("staff/goods/", staff.GoodsView.as_view()),
    path("staff/offer-ranking/", ranking.MethodView.as_view()),
    path("staff/offer-ranking/explain/", ranking.ExplainView.as_view()),
    path("staff/takings/", staff.TakingsView.as_view()),
    path("standing-order/", standing.StandingOrderView.as_view()),
    path("standing-order/slots/", standing.FirstSlotsView.as_view()),
    path("standing-order/regulars/", standing.RegularsView.as_view()),
    path("standing-order/pause/", standing.StateView.as_view(), {"active": False}),
    path("standing-order/resume/", standing.StateView.as_view(), {"active": True}),
    path("standing-order/skip/", standing.DayView.as_view(), {"wanted": False}),
    path("standing-order/restore/", standing.DayView.as_view(), {"wanted": True}),
    path("staff/results/", results.ResultsView.as_view()),
    path("staff/results/days/", results.DailyResultsView.as_view()),
    path("staff/results/<int:promotion>/", results.DailyResultsView.as_view()),
    path("staff/status/", status.StatusView.as_view()),
    path("staff/status/evaluation/", status.EvaluationView.as_view()),
    path("staff/products/", sync.ProductsView.as_view()),
    path("staff/stock/", sync.StockView.as_view()),
    path("staff/order-history/", sync.OrdersView.as_view()),
    path("staff/uploads/", uploads.UploadListView.as_view()),
    path("staff/exports/<slug:kind>/", uploads.ExportView.as_view()),
    path("staff/closures/", closures.ClosureView.as_view()),
    path("staff/phone-orders/", phone.PhoneOrderView.as_view()),
    path("staff/phone-orders/preview/", phone.EstimateView.as_view()),
    path("search/", search.SearchView.as_view()),
    path("search/suggestions/", search.SuggestionsView.as_view()),
    path("lists/match/", lists.ListMatchView.as_view()),
    path("lists/fill/", lists.ListFillView.as_view()),
    path("forecast/", week.ForecastView.as_view()),
    path("forecast/add/", week.AddWeekView.as_view()),
    path("learned/", week.LearnedView.as_view()),
    path("learned/still-have/<key:sku>/", week.StillHaveView.as_view()),
    path("learned/unwanted/<key:sku>/", week.UnwantedView.as_view()),
    path("offers/", offers.OffersView.as_view()),
    path("offers/beside-cart/", offers.BesideCartView.as_view()),
    path("offers/basket/", offers.BasketOffersView.as_view()),
    path("offers/dismissed/", offers.DismissedView.as_view()),
    path("offers/dismissed/<int:promotion>/", offers.DismissalView.as_view()),
    path("navigation/", navigation.NodeView.as_view()),
    path("navigation/products/<key:sku>/", navigation.RouteView.as_view()),
    *router.urls,
]

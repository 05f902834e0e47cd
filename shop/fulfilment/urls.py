from django.urls import path

from shop.fulfilment.views import days, door, office, picking

urlpatterns = [
    path("", days.orders, name="staff_day"),
    path("goods/", days.goods, name="staff_goods"),
    path("sheet/", days.sheet, name="staff_sheet"),
    path("unpaid/", office.unpaid, name="staff_unpaid"),
    path("takings/", office.takings, name="staff_takings"),
    path("orders/<int:pk>/", door.order, name="staff_order"),
    path("orders/<int:pk>/pick/", picking.order_list, name="staff_pick"),
    path("orders/<int:pk>/pick/<int:product_id>/", picking.product, name="staff_pick_product"),
    path("orders/<int:pk>/hand-over/", door.complete, name="staff_hand_over"),
    path("orders/<int:pk>/fail/", door.fail, name="staff_fail"),
    path("orders/<int:pk>/pay/", door.pay, name="staff_pay"),
    path("orders/<int:pk>/refund/", office.refund, name="staff_refund"),
]

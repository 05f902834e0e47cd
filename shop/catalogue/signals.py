from django.dispatch import Signal

# Sent with `product`, inside the transaction that takes it off sale, and again on every rerun.
product_recalled = Signal()

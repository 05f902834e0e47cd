"""Where the shop keeps anything about a person.

A test fails if a model that points at an account or a household, however indirectly, is in none
of these. Deleting an account removes every such row by cascade, except orders and their payments.
"""

# The download's sections: the model, the path from it to its owner, whether that is the account,
# its household or its address, and then the columns, if not all of them.
PERSONAL_DATA: dict[str, tuple[str, ...]] = {
    "account": ("accounts.User", "pk", "account"),
    "household": ("accounts.Household", "pk", "household"),
    "former_households": ("accounts.Household", "brought_by", "account"),
    "members": ("accounts.User", "household", "household", "email", "member_since"),
    "invitations_sent": ("members.Invitation", "household", "household"),
    "invitations_received": ("members.Invitation", "email", "email", "email", "expires_at"),
    "mail_waiting": ("mail.Mail", "recipient", "email", "recipient", "due_at"),
    "api_tokens": ("clients.ApiToken", "user", "account"),
    "api_answers": ("clients.Answer", "user", "account"),
    "addresses": ("delivery.Address", "household", "household"),
    "cart": ("cart.Cart", "household", "household"),
    "cart_lines": ("cart.CartLine", "cart__household", "household"),
    "orders": ("orders.Order", "household", "household"),
    "orders_taken_along": ("members.DepartedOrder", "household", "household"),
    "order_slots": (
        *("delivery.Slot", "orders__household", "household"),
        *("orders__number", "method", "starts_at", "ends_at"),
    ),
    "order_lines": ("orders.OrderLine", "order__household", "household"),
    "order_discounts": ("orders.Discount", "order__household", "household"),
    "supplied": ("orders.Supply", "order__household", "household"),
    "payments": ("payments.Payment", "order__household", "household"),
    "refunds": ("payments.Refund", "order__household", "household"),
    "recalls_mailed": ("recalls.Recall", "mailed", "household", "product__sku", "advice"),
    "offers_used": ("promotions.Usage", "household", "household", "promotion__name", "orders"),
    "offers_seen": (
        *("results.Encounter", "household", "household"),
        *("day", "promotion__name", "first_shown_at", "last_added_at"),
    ),
    "ranking_trials": ("results.Participant", "household", "household"),
    "standing_order": ("standing.StandingOrder", "household", "household"),
    "regulars": ("standing.Regular", "standing__household", "household"),
    "standing_order_weeks": ("standing.Occurrence", "standing__household", "household"),
    "lists": ("search.SavedList", "household", "household"),
    "list_corrections": ("search.Correction", "household", "household"),
    "still_have": ("recommender.StockCorrection", "household", "household"),
    "model": ("recommender.StoredHouseholdFit", "household", "household"),
    "aisle_layouts": ("navigation.StoredTree", "fit__household", "household"),
}
# Gives the model's content in words and numbers: `(household, now) -> dict`.
PERSONAL_DATA_LEARNED = "recommender.week.download.learned_about"

# Who on the staff did what. These stay, and point at a blank account once theirs is deleted.
STAFF_RECORDS = [
    "admin.LogEntry.user",
    "payments.Payment.by",
    "payments.Refund.by",
    "recalls.Recall.by",
    "uploads.Upload.by",
]

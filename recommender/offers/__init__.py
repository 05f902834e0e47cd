"""Ranked offers, as shoppers, admins and clients use them."""

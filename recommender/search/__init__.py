"""Search and shopping lists, as shoppers, admins and clients use them."""

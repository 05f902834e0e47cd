"""Products, stock and orders in bulk, for tills, stock systems and the books."""

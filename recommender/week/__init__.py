"""The forecast, as shoppers, admins and clients use it."""

"""What stands between the network and the shop's views."""

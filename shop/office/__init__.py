"""The admin's front page and the shop's settings."""

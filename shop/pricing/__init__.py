"""The one price calculation, free of Django. docs/reference/pricing.md is its specification."""

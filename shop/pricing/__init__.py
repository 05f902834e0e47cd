"""The one price calculation, free of Django. docs/pricing.md is its specification."""

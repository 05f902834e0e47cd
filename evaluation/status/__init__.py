"""Whether the work behind the shop is being done. See docs/reference/results.md."""

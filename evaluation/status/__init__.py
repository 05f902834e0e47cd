"""Whether the work behind the shop is being done. See docs/results.md."""

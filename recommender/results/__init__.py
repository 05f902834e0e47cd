"""What promotions achieve, and the trial of the ranking. See docs/reference/results.md."""

"""The promotions desk. It stands above the recommender, whose ranking it previews."""

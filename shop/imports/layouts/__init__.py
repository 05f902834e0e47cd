"""What the columns of a file mean: in our layout, in another shop's, or as someone mapped them."""

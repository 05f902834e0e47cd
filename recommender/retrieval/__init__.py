"""Text to products: the grocery retrieval engine of Nurmi et al. (2014), Section 3.2."""

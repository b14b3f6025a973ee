"""A gene, the names of its variants, and the model of their severity."""

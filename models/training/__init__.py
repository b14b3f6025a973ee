"""Cross-validation, and the comparing and fitting of a centre's models."""

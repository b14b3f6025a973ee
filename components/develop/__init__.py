"""The page on which a new model is developed from any table."""

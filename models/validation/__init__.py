"""Testing fixed models on a user's table."""

"""A condition, its outcome, and the scoring, explaining and saving of its models."""

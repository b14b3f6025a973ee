"""Typing a model in, stating one in full, and writing one as an offline calculator."""

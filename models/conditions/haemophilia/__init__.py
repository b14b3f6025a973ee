"""Severity of haemophilia from a variant of either gene."""

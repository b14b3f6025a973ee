"""Severity of haemophilia A from an F8 variant."""

"""Severity of haemophilia B from an F9 variant."""

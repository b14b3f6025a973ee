"""The panels of the performance page that every gene has, from built (score, outcome) pairs."""

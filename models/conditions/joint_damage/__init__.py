"""Joint damage in non-severe haemophilia A."""

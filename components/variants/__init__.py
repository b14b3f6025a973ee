"""The parts of a gene's calculator."""

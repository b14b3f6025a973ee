"""The parts of the F8 calculator."""

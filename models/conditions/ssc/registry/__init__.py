"""The paper's own registry: its two-input estimate, its simulated patients and its networks."""

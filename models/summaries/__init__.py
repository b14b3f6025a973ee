"""Models and simulated cohorts that are estimated from published figures."""

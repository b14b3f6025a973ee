"""The methods of the joint-damage paper, run on simulated patients."""

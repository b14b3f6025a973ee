"""The methods of the systemic sclerosis paper, run on simulated patients."""

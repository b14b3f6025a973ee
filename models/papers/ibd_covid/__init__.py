"""The methods of the paper on COVID-19 in IBD, which simulated its own patients."""

"""The severity model: a Gaussian process on the grade, with an ordered probit on top."""

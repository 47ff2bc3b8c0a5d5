"""Bayesian estimation: from a prior over a parameter to its posterior."""

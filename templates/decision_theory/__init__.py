"""Bayesian decision theory: losses, risks and decision regions."""

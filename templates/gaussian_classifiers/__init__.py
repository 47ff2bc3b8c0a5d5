"""Classifiers whose classes have Gaussian densities."""

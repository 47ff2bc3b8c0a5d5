"""Probability and Bayes' rule."""

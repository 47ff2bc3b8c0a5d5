"""Estimating, explaining and comparing the errors of models."""

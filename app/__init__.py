"""Randomized machine-learning exam problems, solved exactly and marked fairly."""

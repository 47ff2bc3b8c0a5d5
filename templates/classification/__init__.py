"""Classifiers that learn by counting, and the measures that judge any classifier."""

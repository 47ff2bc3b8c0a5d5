"""Classifiers that learn a hyperplane from labelled points."""

"""Gaussian mixtures and the EM algorithm."""

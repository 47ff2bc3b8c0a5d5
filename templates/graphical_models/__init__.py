"""Directed graphical models."""

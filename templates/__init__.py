"""The problem families."""

"""Markov decision processes, and learning from reward."""

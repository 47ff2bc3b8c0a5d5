"""Moodle and Canvas: questions out, responses in, grades back."""

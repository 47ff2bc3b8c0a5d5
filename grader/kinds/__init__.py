"""The kinds of answer, a module each, and what they share."""

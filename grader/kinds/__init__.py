"""The kinds of answer, a module each."""

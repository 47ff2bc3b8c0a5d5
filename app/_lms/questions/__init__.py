"""Ask problems with what a learning platform has, number boxes and choices, and write its files."""

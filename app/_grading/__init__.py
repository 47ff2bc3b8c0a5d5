"""Grade a built quiz: store the raw answers, mark them, and write grades, feedback and a report."""

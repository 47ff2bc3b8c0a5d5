"""Read one typed answer and compare it with one key."""

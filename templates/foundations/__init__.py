"""What learning is: features, losses, and the ideas behind every topic."""

"""Maximum likelihood, and the convexity that makes it easy."""

"""The mathematics: exact, pure and useful by itself."""

"""The layers of deep networks, and their training."""

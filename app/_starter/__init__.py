"""The family that `pencilml new` copies."""

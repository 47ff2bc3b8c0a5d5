"""The families that `pencilml new` copies."""

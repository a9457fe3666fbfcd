"""Reads dice in pictures and follows them through video. Knows nothing of any game."""

"""Cameras, buttons and lights. Knows nothing of any game."""

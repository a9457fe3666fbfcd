"""Cameras, buttons and lights. Knows nothing of any game, and imports none of our other packages.

`cameras` and `panel` may import the loose modules here, but not each other.
"""

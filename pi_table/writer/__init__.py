"""The one thread that changes the game: its queue, and the snapshots that it publishes.

May import `game`, `camera`, `panel` and `store`.
"""

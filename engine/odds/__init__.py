"""Perfect two-player play, and estimates built on it. Pure like the rest of the engine: it is handed the solved table.

Nothing here is public, and `import engine` leaves it (and numpy) alone.
"""

"""Perfect two-player play, and estimates built on it. Pure like the rest of the engine: it is handed the solved table.

May import the rest of the engine. Nothing here is public, and `import engine` leaves it (and numpy) alone.
"""

"""What the solved game gives the table: hints, win chances, reviews and a computer to play against.

May import the engine and the rest of `game`.
"""

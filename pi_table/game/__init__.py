"""The game on the table: the match, the referee, the view for screens, exports and analysis.

May import `store`, the engine and `vision`'s events.
"""

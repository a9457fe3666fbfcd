"""Rests to throws. Pure functions over plain data: no picture, clock or thread. May import only the records."""

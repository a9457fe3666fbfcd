"""The parts of the tracker. May import the reader and the loose modules of `vision`.

`observation` turns frames into the records of `rest.py`, and `accounting` turns those into throws.
"""

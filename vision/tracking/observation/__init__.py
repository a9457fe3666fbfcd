"""Frames to a `Rest`: all of the tracker's work on pixels. May import the reader, but not the accounting."""

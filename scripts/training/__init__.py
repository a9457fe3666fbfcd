"""Renders scenes of dice and trains the reader's networks on them. See docs/reader.md."""

"""The parts of the tracker. Use `vision.tracker.Tracker`."""

"""Trials that a table must outlast: kills, screens that come and go, a long evening, a long history."""

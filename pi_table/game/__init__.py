"""The game on the table: the match, the referee, the view for screens, exports and analysis."""

"""Long runs that measure the table: whole games, rendered throws, kills and crowds."""
